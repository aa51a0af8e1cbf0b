"""An HTML file, parsed as a browser parses it."""

import re
from itertools import accumulate
from pathlib import PurePosixPath

import webencodings
from bs4.dammit import EncodingDetector
from selectolax.lexbor import LexborHTMLParser

from goldspan.core.documents import layout
from goldspan.core.documents.builder import Builder
from goldspan.core.documents.model import Document
from goldspan.core.documents.readers.web.walk import PageWalk
from goldspan.core.documents.source import DocumentFile
from goldspan.core.documents.stamps import status_in
from goldspan.core.model import limits

# Elements that need their end tag. The parser's time grows with the square of their depth.
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(?:div|span|section|article|aside|blockquote|center|ul|ol|dl|table|font|b|i|em|strong)[\s>]"
)
_MOST_UNCLOSED = 5000
# A page that declares UTF-16 in ASCII letters is not UTF-16, and browsers read GBK as its superset.
_READ_AS = {"utf-16le": "utf-8", "utf-16be": "utf-8", "gbk": "gb18030"}


def read(file: DocumentFile) -> Document:
    """Reads an HTML file."""
    source = file._replace(encoding=file.encoding or _declared_encoding(file.data)).text()
    if max(accumulate(-1 if end else 1 for end in _NESTING_TAG.findall(source)), default=0) > _MOST_UNCLOSED:
        raise limits.nested_too_deeply()
    if file.suffix == "xhtml":
        source = re.sub(r"<(script|title|style|a|iframe|textarea)(\s[^<>]*)?/>", r"<\1\2></\1>", source)
    page = LexborHTMLParser(source)
    walk, builder = PageWalk(page), Builder()
    parts = walk.read()
    layout.write(builder, parts)
    title = " ".join(node.text().split()) if (node := page.css_first("head > title")) else ""
    name = PurePosixPath(file.doc_id)
    headings = (one.words for one in layout.paragraphs(parts) if one.kind == "heading" and one.level == 1)
    if title.casefold() in (name.name.casefold(), name.stem.casefold(), next(headings, "").casefold()):
        title = ""
    # A menu may well offer "Archived" or "Drafts", so only a sentence can speak of the page.
    status = status_in(line for line in walk.furniture if line.endswith((".", "!", "。", "！")))
    return builder.document(title, walk.furniture, walk.warnings)._replace(status=status)


def _declared_encoding(data: bytes) -> str | None:
    """The encoding that the page names. A byte order mark overrules it."""
    if EncodingDetector.strip_byte_order_mark(data)[1]:
        return None
    known = webencodings.lookup(EncodingDetector.find_declared_encoding(data, is_html=True) or "")
    return _READ_AS.get(known.name, str(known.codec_info.name)) if known else None
