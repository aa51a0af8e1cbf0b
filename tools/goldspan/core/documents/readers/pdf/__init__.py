"""PDF. The file holds glyphs at positions, so lines, paragraphs, tables and the rest are worked out here.

`extraction` asks PDFium what is drawn. Every later step is plain geometry on the types of `shapes`.
"""

from collections.abc import Sequence

from goldspan.core.documents.builder import Builder
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.pdf.columns import in_reading_order
from goldspan.core.documents.readers.pdf.extraction import extract
from goldspan.core.documents.readers.pdf.footnotes import take_footnotes
from goldspan.core.documents.readers.pdf.furniture import take_furniture
from goldspan.core.documents.readers.pdf.headings import mark_headings
from goldspan.core.documents.readers.pdf.joining import LineJoiner
from goldspan.core.documents.readers.pdf.lines import lines_of
from goldspan.core.documents.readers.pdf.shapes import Sheet, usual_style
from goldspan.core.documents.readers.pdf.writing import write_body
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.stamps import status_in
from goldspan.core.text.messages import first_few


def read(file: DocumentFile) -> Document:
    """Reads a PDF as its pages show it."""
    sheets, bookmarks = extract(file)
    body = usual_style(word for sheet in sheets for word in sheet.words)
    pages = [lines_of(sheet) for sheet in sheets]
    furniture = take_furniture(pages, sheets, body)
    footnotes = take_footnotes(pages, body)
    lines = in_reading_order(pages)
    mark_headings(lines, bookmarks, body)

    builder, joiner = Builder(), LineJoiner(lines)
    write_body(builder, lines, joiner, body)
    for aside in (aside for sheet in sheets for aside in sheet.sideways if aside not in furniture):
        builder.add("paragraph", aside)
    for mark, parts in footnotes.items():
        builder.add("footnote", joiner.pieces(parts), marker=mark)
    document = builder.document(furniture=list(furniture), warnings=_warnings(sheets))
    return document._replace(status=status_in(furniture))


def _warnings(sheets: Sequence[Sheet]) -> list[str]:
    troubles = {
        "no text on page {}; it may be a scan": [s for s in sheets if s.scanned],
        "text on page {} cannot be decoded, as its font does not say which letters it draws": [
            s for s in sheets if s.undecoded
        ],
    }
    return [
        message.format(first_few([str(sheet.number + 1) for sheet in found], 20))
        for message, found in troubles.items()
        if found
    ]
