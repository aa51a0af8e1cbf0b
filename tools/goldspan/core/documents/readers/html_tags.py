"""What HTML's tags mean, in a page and inside Markdown."""

import re

BOXES = frozenset({"aside", "details", "div", "p", "section"})
"""Elements whose class can make them a banner."""
_OTHER_BLOCKS = (
    "address article blockquote body caption center dd dialog dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol pre summary table td th tr ul"
)
BLOCKS = BOXES | frozenset(_OTHER_BLOCKS.split())
BOLD = frozenset({"b", "strong", "summary", "dt"})
CODE = frozenset({"code", "pre"})
STRUCK = frozenset({"del", "s", "strike"})
SPANS = ("rowspan", "colspan")
HEADING = re.compile(r"h[1-6]")


def integer(value: str | None, default: int) -> int:
    """Reads a number from an attribute as a browser does, which ignores what follows the digits."""
    return int(found[1]) if (found := re.match(r"\s*([-+]?[0-9]{1,9})", value or "")) else default
