"""What the elements around a piece of text make of it: a heading, a link, struck words."""

from typing import NamedTuple

from selectolax.lexbor import LexborNode

from goldspan.core.documents.builder import Piece
from goldspan.core.documents.model import BlockKind
from goldspan.core.documents.readers import html_tags as tags
from goldspan.core.documents.readers.markdown_dialects import NOTE_NAME
from goldspan.core.documents.readers.web.roles import Attributes

_CONTENT = frozenset({"main", "article", "section", "blockquote", "figure", "table"})


class Ancestry(NamedTuple):
    """What the elements around a node make of its text."""

    style: Piece = Piece("")
    kind: BlockKind = "paragraph"
    depth: int = 0
    rank: int = 0
    footnote: str = ""
    raised: bool = False
    in_content: bool = False
    in_furniture: bool = False


def linked(setting: Ancestry, target: str) -> Ancestry:
    """Makes the text a link to `target`, if there is one."""
    return setting._replace(style=setting.style._replace(link=target)) if target else setting


def is_hidden(node: LexborNode, given: Attributes, styles: dict[str, str]) -> bool:
    """Whether a reader cannot see an element."""
    # A reader opens a tab or a fold with one click.
    if given.get("role") == "tabpanel" or given.get("hidden") == "until-found":
        return False
    closed = "hidden" in given or (node.tag == "dialog" and "open" not in given)
    return closed or styles.get("display") == "none" or styles.get("visibility") == "hidden"


def styled(tag: str, given: Attributes, styles: dict[str, str], outer: Ancestry) -> Ancestry:
    """Adds what an element makes of the text inside it."""
    weight = styles.get("font-weight", "bold" if tag in tags.BOLD else "")
    style = outer.style._replace(
        code=outer.style.code or tag in tags.CODE,
        struck=outer.style.struck
        or tag in tags.STRUCK
        or "line-through" in styles.get("text-decoration", ""),
        bold=weight.startswith("bold") or tags.integer(weight, 0) >= 600 if weight else outer.style.bold,
    )
    setting = outer._replace(
        style=style,
        raised=outer.raised or tag == "sup" or styles.get("vertical-align") == "super",
        in_content=outer.in_content or tag in _CONTENT or given.get("role") == "main",
    )
    if tags.HEADING.fullmatch(tag):
        return setting._replace(kind="heading", rank=int(tag[1]))
    if given.get("role") == "heading":
        return setting._replace(kind="heading", rank=min(max(tags.integer(given.get("aria-level"), 2), 1), 9))
    if tag == "pre":
        return setting._replace(kind="code")
    if tag == "dd":
        # A term leads into its definition, as an item into the items below it.
        return setting._replace(depth=outer.depth + 1)
    said = f"{given.get('class', '')} {given.get('role', '')}"
    if outer.kind == "paragraph" and (tag == "blockquote" or (tag in tags.BOXES and NOTE_NAME.search(said))):
        return setting._replace(kind="note")
    return setting
