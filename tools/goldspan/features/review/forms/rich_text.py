"""Text in two forms, for a web page and for a cell. Users' text is escaped as it comes in."""

import html
from collections.abc import Iterable
from typing import NamedTuple

# Inline, since a platform's own style sheet knows nothing of these pages.
_STYLES = {
    "mark": "background:#fff3b0;color:#000",
    "del": "background:#ffd7d5;color:#000",
    "ins": "background:#c6f0cf;color:#000",
    "small": "opacity:.75",
    "p": "margin:.4em 0",
    "pre": "margin:.4em 0;white-space:pre-wrap",
    "ul": "margin:.4em 0;padding:0;list-style:none",
    "table": "margin:.4em 0;border-collapse:collapse",
    "th": "border:1px solid #999;padding:.2em .5em;text-align:left",
    "td": "border:1px solid #999;padding:.2em .5em",
}
_PLAIN = {"mark": "»{}«", "del": "[-{}-]", "ins": "{{+{}+}}"}


class RichText(NamedTuple):
    """The same content as plain text and as HTML. Show the HTML with `white-space: pre-wrap`."""

    text: str = ""
    html: str = ""

    def tagged(self, tag: str, style: str = "", attributes: str = "") -> "RichText":
        """Wraps it in an element."""
        styles = ";".join(filter(None, [_STYLES.get(tag), style]))
        opening = " ".join(filter(None, [tag, styles and f'style="{styles}"', attributes]))
        return RichText(_PLAIN.get(tag, "{}").format(self.text), f"<{opening}>{self.html}</{tag}>")


def plain(text: str) -> RichText:
    """Text that is shown as it is written."""
    return RichText(text, html.escape(text, quote=False))


def joined(parts: Iterable[RichText | str], between: str = "") -> RichText:
    """Joins the parts that are not empty."""
    kept = [rich for part in parts if (rich := plain(part) if isinstance(part, str) else part).html]
    return RichText(between.join(one.text for one in kept), between.join(one.html for one in kept))


def stacked(elements: Iterable[RichText], between: str = "\n") -> RichText:
    """Joins elements that HTML lays out by itself, so that only the plain text needs `between`."""
    kept = list(elements)
    return RichText(between.join(one.text for one in kept), "".join(one.html for one in kept))
