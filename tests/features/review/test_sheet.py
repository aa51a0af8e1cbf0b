"""The queue goes out as an Excel sheet, and comes back as one person's judgments."""

import csv

import pytest
from openpyxl import load_workbook

from tests.features.review.team import HOTEL, RAIL, REVIEWS, prelabel, queue, quotes, raise_cap, review
from tests.repository import item

KEEP, REPLACE = "Keep the current answer", "Use the new answer"


def export(team, *flags):
    return review(team, "export", "queue.xlsx", *flags, "--format", "json").json


def rows(team):
    header, *cells = load_workbook(team.root / "queue.xlsx").worksheets[0].values
    return {row[0]: dict(zip(header, row, strict=True)) for row in cells}


def fill(team, item_id, cells):
    book = load_workbook(team.root / "queue.xlsx")
    header, *body = book.worksheets[0].rows
    for heading, cell in zip(header, next(row for row in body if row[0].value == item_id), strict=True):
        cell.value = cells.get(heading.value, cell.value)
    book.save(team.root / "queue.xlsx")


def read(team, by="eve@example.org", name="queue.xlsx"):
    return review(team, "import", name, "--by", by, "--format", "json").json


@pytest.fixture
def sent(team):
    team.configure(review={"people": {"edited": 1, "label": 1}})
    raise_cap(team)
    export(team)
    return team


def test_one_choice_takes_the_new_text_and_the_proposed_answer(sent):
    row, page = rows(sent)["hotel"], load_workbook(sent.root / "queue.xlsx").worksheets[0]
    assert "[-140-]" in row["Old and new text"] and "{+150+}" in row["Old and new text"]
    assert (row["Cite"], row["New answer"], row["Decision"]) == ("C1", "Up to 150 EUR.", None)
    assert REPLACE in page.data_validations.dataValidation[0].formula1
    assert page.column_dimensions[page.cell(1, page.max_column).column_letter].hidden
    assert read(sent)["stored"] == 0
    fill(sent, "hotel", {"Decision": REPLACE, "Note": "Checked."})
    assert read(sent)["waiting"] == {"apply": 1}
    [stored] = sent.rows(REVIEWS)
    assert (stored["by"], stored["platform"], stored["note"]) == ("eve@example.org", "sheet", "Checked.")
    review(sent, "apply")
    made = sent.items()["hotel"]
    assert (made["ground_truth_answer"], made["key_points"][0]["amount"]) == ("Up to 150 EUR.", 150)


def test_reading_a_sheet_again_stores_only_what_changed(sent):
    for decision in (REPLACE, "Retire the question", REPLACE):
        fill(sent, "hotel", {"Decision": decision, "Quotes": "150 EUR per night"})
        assert [read(sent)["stored"], read(sent, "EVE@example.org")["stored"]] == [1, 0]
    review(sent, "apply")
    applied = sent.snapshot()
    assert (read(sent)["stored"], sent.snapshot()) == (0, applied)
    assert quotes(sent, "hotel") == ["150 EUR per night"]


def test_a_decision_about_text_that_has_changed_since_is_void(sent):
    fill(sent, "hotel", {"Decision": REPLACE})
    raise_cap(sent, 150, 160)
    assert read(sent)["void"] == 1
    review(sent, "apply")
    assert quotes(sent, "hotel") == [HOTEL]


def test_two_sheets_are_blind_and_a_third_person_decides(team):
    prelabel(team, "q")
    for by, cited in [("ann", "c1"), ("bob", "２；3")]:
        export(team, "--for", by)
        assert rows(team)["q"]["Cite"] is None and "secret" not in str(rows(team))
        fill(team, "q", {"Decision": f" {KEEP.upper()} ", "Cite": cited, "Note": f"{by}'s secret"})
        read(team, by)
    assert (export(team, "--for", "ann")["rows"], export(team, "--for", "cy")["rows"]) == (0, 1)
    assert "bob's secret" in rows(team)["q"]["Earlier labels"]
    fill(team, "q", {"Decision": KEEP, "Cite": 3})
    assert "nobody arbitrates their own label" in str(read(team, "ann")["uncounted"])
    read(team, "cy")
    review(team, "apply")
    assert quotes(team, "q", "inbox") == [RAIL]


def test_abstaining_drops_the_passages_that_the_sheet_filled_in(sent):
    fill(sent, "hotel", {"Decision": "Not in the documents"})
    assert read(sent)["uncounted"] == []
    review(sent, "apply")
    assert (sent.items()["hotel"]["expected_behavior"], quotes(sent, "hotel")) == ("abstain", [])


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"New answer": "155 EUR."}, "required question"),
        ({"Decision": KEEP, "Cite": "C1-C3"}, "record lacks"),
    ],
)
def test_work_that_cannot_count_is_named(sent, cells, reason):
    fill(sent, "hotel", cells)
    assert reason in read(sent)["uncounted"][0]["reason"]
    assert queue(sent)["hotel"]["labelled"] == []


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Decision": "Fine"}, "is no decision"),
        ({"Decision": KEEP, "New answer": "155 EUR."}, "a new one was written"),
        ({"Decision": KEEP, "id": "taxi"}, "was written for `hotel`"),
        ({"Decision": KEEP, "ticket": "{"}, "`ticket` cell"),
    ],
)
def test_a_row_that_cannot_be_read_stores_nothing(sent, cells, cause):
    fill(sent, "hotel", cells)
    before = sent.snapshot()
    said = review(sent, "import", "queue.xlsx", "--by", "eve", code=2).err
    assert cause in said and "queue.xlsx:2" in said and sent.snapshot() == before


def test_a_sheet_with_unread_work_is_not_written_over(sent):
    fill(sent, "hotel", {"Decision": REPLACE})
    review(sent, "export", "queue.xlsx", code=2)
    read(sent)
    assert export(sent)["rows"] == 0


def test_a_chinese_sheet_keeps_text_as_text_and_may_come_back_as_csv(team):
    team.configure(review={"people": {"edited": 1}})
    team.write("corpus/terms.md", "主险的等待期为30天。\n")
    fields = {"question": "=1+1 等待期有多长？", "ground_truth_answer": "等待期为30天。"}
    team.put(item("007", "主险的等待期为30天。", "terms.md", **fields))
    team.replace("corpus/terms.md", "30", "90")
    export(team)
    assert load_workbook(team.root / "queue.xlsx").worksheets[0]["B2"].data_type == "s"
    row = rows(team)["007"] | {"决定": "采用新答案"}
    with (team.root / "saved.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["复核表"], row, row.values()])
    read(team, name="saved.csv")
    review(team, "apply")
    assert team.items()["007"]["ground_truth_answer"] == "等待期为90天。"


def test_a_task_too_large_for_a_cell_is_left_out_and_named(team):
    team.put(item("long", status="draft", question="Why " + "🚀" * 17_000), split="inbox")
    assert export(team) == {"path": "queue.xlsx", "rows": 0, "terminal_only": ["long"]}
    assert read(team)["stored"] == 0


def test_a_row_that_was_corrected_is_no_longer_named(team):
    raise_cap(team)
    export(team)
    fill(team, "hotel", {"Decision": REPLACE, "Cite": "C7"})
    assert [one["id"] for one in read(team)["uncounted"]] == ["hotel"]
    fill(team, "hotel", {"Cite": "C1"})
    result = read(team)
    assert (result["uncounted"], result["waiting"]) == ([], {"label": 1})
