"""Page headers, footers and watermarks that say what state the document is in."""

import re
from collections.abc import Iterable

from goldspan.core.documents.model import Block, TextRun
from goldspan.core.documents.notices import notice_in

_NUMBER = re.compile(r"\d{1,5}")
# Words that speak of the document only when they stand alone on its pages.
_STATUS_STAMP = re.compile(
    r"(?i)\W*(?:void(?:ed)?|cancell?ed|invalid|draft|rejected|not (?:approved|valid)|do not use"
    r"|[无無]效|草[案稿]|征求意见稿|已?(?:撤销|取消))\W*"
)


def status_in(furniture: Iterable[str]) -> tuple[str, ...]:
    """Lists the furniture that withdraws or limits the document, and so is context for all of it."""
    found: dict[str, str] = {}
    for words in furniture:
        if _STATUS_STAMP.fullmatch(words) or notice_in(Block("note", (TextRun(0, len(words), words),))):
            found.setdefault(_NUMBER.sub("", words), f"stamp: {words}")
    return tuple(found.values())
