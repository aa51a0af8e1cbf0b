"""What PDFium finds in a file: the pages and the outline. No later step calls PDFium."""

from contextlib import closing
from typing import Any

from goldspan.core.documents.pdfium import opened_pdf
from goldspan.core.documents.readers.pdf.annotations import add_annotations
from goldspan.core.documents.readers.pdf.drawing import Upright, add_strokes, is_picture
from goldspan.core.documents.readers.pdf.glyphs import add_words
from goldspan.core.documents.readers.pdf.shapes import Bookmark, Sheet
from goldspan.core.documents.source import OR_EXCLUDE, DocumentFile
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError


def extract(file: DocumentFile) -> tuple[list[Sheet], list[Bookmark]]:
    """Lists what is drawn on each page, and the entries of the outline."""
    sheets, characters = [], 0
    with opened_pdf(file.data) as pdf:
        _check(file, len(pdf), limits.PDF_PAGES, "pages")
        pdf.init_forms()
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                _check(file, text.count_chars(), limits.PDF_PAGE_CHARACTERS, "characters on one page")
                _check(file, characters, limits.PDF_CHARACTERS, "characters")
                sheets.append(_sheet(number, page, text))
        return sheets, _bookmarks(pdf)


def _sheet(number: int, page: Any, text: Any) -> Sheet:
    upright = Upright.of(page, text)
    sheet = Sheet(number, upright.height)
    add_strokes(sheet, page, upright)
    add_words(sheet, text, upright)
    sheet.scanned = is_picture(sheet, page)
    add_annotations(sheet, page, upright)
    return sheet


def _bookmarks(pdf: Any) -> list[Bookmark]:
    entries = ((entry, entry.get_dest()) for entry in pdf.get_toc())
    pages = ((entry, place.get_index()) for entry, place in entries if place)
    return [Bookmark(entry.get_title(), entry.level, page) for entry, page in pages if page is not None]


def _check(file: DocumentFile, count: int, limit: int, what: str) -> None:
    if count > limit:
        cause = f"has more than {limit:,} {what}"
        raise InputError.of("too-large", cause, f"Split it, {OR_EXCLUDE}", file=file.path)
