import csv
import io
import random

import pytest

from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.chunking.strategies import cut_document
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from tests.core.documents.readers.shown import cells, holds, read, shown

RATES = "City,Cap,Remark\n" + "".join(f"Town {n},{n},none\n" for n in range(80)) + "Bonn,140 EUR,per night\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + RATES.replace("\n", "\r\n"),
        *(RATES.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        "sep=;\n" + RATES.replace(",", ";"),
        "Rates, by city\n\n".replace(",", "") + RATES,
        "Rates,,\nUpdated: 2025-01-01,,\n,,\n" + RATES,
        RATES.replace("\nBonn,", '\n\n,,\n"Bonn",').rstrip(),
    ],
    ids=range(9),
)
def test_the_way_of_saving_does_not_matter(saved):
    assert cells("csv", saved) == cells("csv", RATES)


def test_commas_in_numbers_and_prose_are_no_separators():
    assert cells("csv", "City;Cap\nBonn;1,5\nUlm;2,5")[-1] == (2, 1, 1, 1, "2,5")
    assert cells("csv", "Rule\nBook early; pay late\n" + "Sleep\n" * 9)[1][-1] == "Book early; pay late"


def test_a_stray_quotation_mark_is_text():
    assert [cell[-1] for cell in cells("tsv", 'a\tb\n"open\t5" disk 1\n"x" y\tz')][2:] == [
        '"open',
        '5" disk 1',
        '"x" y',
        "z",
    ]


def test_a_title_is_a_heading():
    assert shown("csv", "Rates,,\n" + RATES)[0] == ("heading", 1, "Rates")


@pytest.mark.parametrize(
    ("old", "new"), [("Cap", "Floor"), ("Bonn", "Ulm"), ("2025", "2026"), ("140", "1400")]
)
def test_a_cell_leans_on_its_header_row_and_title(old, new):
    assert not holds("csv", "Rates 2025\n" + RATES, "140 EUR", old, new)


@pytest.mark.parametrize(
    ("old", "new"), [(",", ";"), ("Town 79,79", "Ulm,1,x\nTown 79,80"), ("140 EUR", '"140 EUR"')]
)
def test_other_rows_and_the_form_do_not_count(old, new):
    assert holds("csv", RATES, "140 EUR", old, new)


def test_a_row_of_units_is_part_of_the_header():
    assert not holds("csv", "City,Cap\n,EUR\nUlm,90\nBonn,140\n", "140", "EUR", "USD")
    assert holds("csv", "City,Cap\n,70\nUlm,90\nBonn,140\n", "140", "70", "80")


def test_a_header_of_two_rows():
    text = "City,Summer,,Winter,\n,Cap,Floor,Cap,Floor\nBonn,1,140 EUR,3,4\n"
    assert not holds("csv", text, "140 EUR", "Summer", "Spring")
    assert not holds("csv", text, "140 EUR", "Floor", "Mean")


@pytest.mark.parametrize("seed", range(60))
def test_cells_are_those_that_the_csv_module_wrote(seed):
    chance = random.Random(seed)
    rows = [["a", "b", "c"]] + [
        ["x" + "".join(chance.choices('ab ,;"\n\t|字', k=chance.randrange(9))) for _ in range(3)]
        for _ in range(6)
    ]
    csv.writer(out := io.StringIO(), delimiter=chance.choice(",;\t|")).writerows(rows)
    assert [cell[-1] for cell in cells("csv", out.getvalue())] == [
        cell.strip() for row in rows for cell in row
    ]


def test_chunks_end_where_rows_end():
    text = "question,answer\n" + "".join(f'Why {n}?,"It is so.\n\n# Really. Yes"\n' for n in range(40))
    cuts = cut_document("faq.csv", "faq", text, ChunkingSettings(size=120, overlap=0))
    assert "\n".join(cuts.texts) + "\n" == text
    assert all(chunk.endswith('Yes"') and len(chunk) <= 120 for chunk in cuts.texts)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_VALUES", 100)
    with pytest.raises(InputError, match="more than 100 cells"):
        read("csv", RATES)
