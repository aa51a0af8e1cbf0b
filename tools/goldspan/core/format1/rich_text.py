"""HTML, Word and PDF. Headings, lists, tables and strikes come out as Markdown; other styling is dropped."""

import io
import re

from goldspan.core.documents.archives import check_unpacked_size
from goldspan.core.documents.pdfium import opened_pdf
from goldspan.core.documents.source import Extracted

_UNSTYLED = ["a", "b", "code", "em", "i", "img", "strong"]


def from_html(html: str) -> str:
    """Converts a page to Markdown."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for hidden in page(["title", "script", "style", "template", "noscript"]):
        hidden.decompose()
    for struck in page("strike"):
        struck.name = "del"
    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        strip=_UNSTYLED,
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        # Bare, 10<sup>2</sup> would read 102.
        sup_symbol="^",
        wrap=True,
        wrap_width=None,
    )
    return re.sub(r"\n{3,}", "\n\n", converter.convert_soup(page)).strip() + "\n"


def from_word(data: bytes, file: str) -> Extracted:
    """Converts a Word file to Markdown."""
    import mammoth

    check_unpacked_size(io.BytesIO(data), file)
    converted = mammoth.convert_to_html(
        io.BytesIO(data), style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda image: []
    )
    return Extracted(from_html(converted.value))


def from_pdf(data: bytes) -> Extracted:
    """Joins the text of a PDF's pages."""
    pages, scanned = [], []
    with opened_pdf(data) as pdf:
        for number, page in enumerate(pdf, 1):
            text = page.get_textpage().get_text_range()
            # PDFium puts one of these two where a word was hyphenated at the end of a line.
            pages.append(
                re.sub("[\x02\ufffe]", "-\n", text).replace("\r\n", "\n").replace("\r", "\n").strip()
            )
            if not pages[-1] and any(page.get_objects()):
                scanned.append(str(number))
            page.close()
    warning = f"no text on page {', '.join(scanned)}; it may be a scan" if scanned else ""
    # Not a blank line between pages: paragraphs run on over a page break.
    return Extracted("\n".join(filter(None, pages)) + "\n", warning)
