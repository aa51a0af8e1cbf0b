import contextlib
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest

from goldspan.core.documents.source import DocumentFile
from goldspan.core.format1.extractors import extract
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from tests.core.documents.readers.pdf.pdf_files import PROSE, Handbook, drawn, read, rows, said, stroke, text

PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"


def test_a_ligature_is_spelled_out():
    assert said(text("The \x01rst day.", font="ligature")) == ["The first day."]


@pytest.mark.parametrize(
    "page", [text("The o\x02ce opens.", font="ligature"), text("\x01\x02\x03", font="unmapped")]
)
def test_text_that_cannot_be_decoded_is_marked_and_its_page_is_named(page):
    document = read(drawn(text("Fine."), page))
    assert "\ufffd" in document.text
    assert document.text.replace("\n", "").isprintable()
    assert [warning.partition(",")[0] for warning in document.warnings] == [
        "text on page 2 cannot be decoded"
    ]


def test_scanned_pages_are_named_and_blank_ones_are_not():
    document = read(drawn(PICTURE, "", PICTURE + text("3", y=40)))
    assert (document.text, document.warnings) == ("", ("no text on page 1, 3; it may be a scan",))


def test_a_file_that_needs_a_password_says_so():
    pdf = Handbook().paragraphs(PROSE)
    pdf.set_encryption("owner", "reader")
    with pytest.raises(InputError, match="password"):
        read(pdf.data())


@pytest.mark.parametrize("limit", ["PDF_PAGES", "PDF_CHARACTERS", "PDF_PAGE_CHARACTERS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="has more than 1 "):
        read(drawn(text("One."), text("Two.")))


def test_threads_take_turns_at_pdfium_in_both_formats(monkeypatch):
    open_now, seen = [], []

    class Counted(pypdfium2.PdfDocument):
        def __init__(self, data):
            open_now.append(self)
            super().__init__(data)

        def close(self):
            super().close()
            seen.append(len(open_now))
            open_now.remove(self)

    monkeypatch.setattr(pypdfium2, "PdfDocument", Counted)
    data = Handbook().paragraphs(*[PROSE] * 10).data()
    readers = [read, lambda data: extract(DocumentFile("a.pdf", data))] * 8
    with ThreadPoolExecutor(8) as pool:
        texts = set(pool.map(lambda reader: reader(data).text, readers))
    assert (len(texts), seen) == (2, [1] * 16)


def scattered(chance):
    """A page of words and lines at random places, and the letters on it."""
    page, letters = "", ""
    for slot in chance.sample(range(150), chance.randint(1, 120)):
        words = chance.choice(["1.", "•", "cap", "Paris 140", "is paid.", "re-", "Cap:", "2", "*", "a b c"])
        x, y = (
            72 + 70 * (slot % 5) + chance.choice([0, 0, 9]),
            620 - 14 * (slot // 5) + chance.choice([0, 0, 3]),
        )
        page += text(
            words, x, y, chance.choice([10, 10, 10, 6, 13]), chance.choice(["plain", "bold", "code"])
        )
        letters += words
    for _ in range(chance.choice([0, 30])):
        x, y = 70 + 70 * chance.randrange(6), 618 - 14 * chance.randrange(30)
        page += stroke(x, y, *chance.choice([(x + 140, y), (x, y - 98)]))
    return page, letters


@pytest.mark.parametrize("seed", range(60))
def test_no_layout_loses_a_letter(seed):
    chance = random.Random(seed)
    pages, letters = zip(*(scattered(chance) for _ in range(2)), strict=True)
    document = read(drawn(*pages))
    assert Counter(filter(str.isalpha, document.text)) == Counter(filter(str.isalpha, "".join(letters)))


def test_a_damaged_file_is_read_or_refused_by_pdfium_and_never_trips_the_layout():
    from goldspan.core.documents.readers import pdf

    sound = drawn(rows(("City", "Cap"), ("Rome", "120")) + stroke(72, 695, 300, 695), text(PROSE))
    chance, readable = random.Random(0), 0
    for _ in range(200):
        data = bytearray(sound)
        for _ in range(chance.randint(1, 12)):
            data[chance.randrange(len(data))] = chance.choice(b"0123456789 -./<>[]\xff")
        with contextlib.suppress(pypdfium2.PdfiumError):
            document = pdf.read(DocumentFile("a.pdf", bytes(data)))
            runs = [run for block in document.blocks for run in block.runs if run.words]
            assert all(document.text[run.start : run.end] == run.words for run in runs)
            readable += 1
    assert readable > 50
