"""Walking a page's tree, to find its paragraphs and tables."""

import re
from collections.abc import Callable, Generator, Iterator
from hashlib import sha256

from selectolax.lexbor import LexborHTMLParser, LexborNode

from goldspan.core.documents import layout
from goldspan.core.documents.builder import Piece
from goldspan.core.documents.layout import NestedCell, NestedTable, Para, Part
from goldspan.core.documents.numerals import numeral
from goldspan.core.documents.readers import html_tags as tags
from goldspan.core.documents.readers.web.roles import (
    Attributes,
    PageStyles,
    attributes_of,
    footnote_mark,
    is_furniture,
)
from goldspan.core.documents.readers.web.surroundings import Ancestry, is_hidden, linked, styled
from goldspan.core.model import limits

_UNSEEN = frozenset(
    [
        "head",
        "script",
        "style",
        "template",
        "title",
        "datalist",
        "rp",
        "rt",
        "annotation",
        "annotation-xml",
        "desc",
    ]
)
_EMBEDDED = frozenset({"iframe", "frame", "object", "embed", "canvas"})
_TABLE_ORDER = {"caption": 0, "thead": 1, "tfoot": 3}
_PERMALINK = re.compile(r"[\s¶#§🔗\ue000-\uf8ff]*")
_SPACE = re.compile(r"[ \t\n\r\f]+")
_LIST_STYLES = {
    **{style: style for style in "aAiI"},
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "decimal-leading-zero": "two digits",
    **dict.fromkeys(("cjk-ideographic", "simp-chinese-informal", "trad-chinese-informal"), "一"),
}
# What stands before, between and after the parts of a formula.
_FORMULAS = {
    "mfrac": ("(", ")/(", ")"),
    "msup": ("", "^(", ")"),
    "msub": ("", "_(", ")"),
    "msubsup": ("", ",", ""),
    "msqrt": ("√(", "", ")"),
    "mroot": ("root(", ",", ")"),
}
# More hidden text than a few labels may be a panel that a script opens.
_MUCH_HIDDEN = 500


# An element's reader yields the nodes to read before it goes on, so that deep pages need no recursion.
_Steps = Iterator[tuple[LexborNode, Ancestry]]


class PageWalk:
    """Reads one page."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self.furniture: list[str] = []
        self.warnings: list[str] = []
        self._page = page
        self._styles = PageStyles(page)
        self._parts: list[Part] = []
        self._pieces: list[Piece] = []
        self._setting = Ancestry()
        self._marker: str | None = None
        """The marker of a list item whose first words have not come yet."""
        self._numbers: dict[int, str] = {}
        self._hidden = 0
        self._ahead = {name: node for node in page.css("[id], a[name]") for name in _names(node)}
        """The targets of links that the walk has not reached."""
        self._cited: dict[str, str] = {}
        self._footnotes: dict[int, str] = {}
        self._readers: dict[str, Callable[[LexborNode, Attributes, Ancestry], _Steps]] = {
            **dict.fromkeys(("ol", "ul", "menu"), self._list),
            **dict.fromkeys(("img", "input", "select", "br"), self._sign),
            **dict.fromkeys(_FORMULAS, self._formula),
            "a": self._link,
            "li": self._item,
            "table": self._table,
            "q": self._quotation,
        }

    def read(self) -> list[Part]:
        """Returns the page's content."""
        stack = [self._children(self._page.body or self._page.root, Ancestry())] if self._page.root else []
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
            elif step[0].is_text_node:
                self._text(step[0].text_content or "", step[1])
            elif step[0].is_element_node:
                stack.append(self._element(*step))
            if len(stack) > limits.MARKUP_NESTING:
                raise limits.nested_too_deeply()
        self._end_paragraph()
        if self._hidden > _MUCH_HIDDEN:
            self.warnings.append(f"{self._hidden} characters are hidden, and were left out")
        if not self._styles.complete:
            self.warnings.append("it has too many style rules to tell all hidden and struck text")
        return self._parts

    def _children(self, node: LexborNode | None, setting: Ancestry) -> _Steps:
        return ((child, setting) for child in (node.iter(include_text=True) if node else ()))

    def _element(self, node: LexborNode, setting: Ancestry) -> _Steps:
        tag, given = node.tag or "", attributes_of(node)
        styles = self._styles.of(node, given)
        for name in _names(node):
            self._ahead.pop(name, None)
        if self._is_left_out(node, given, styles):
            return
        setting = styled(tag, given, styles, setting)
        if mark := self._footnotes.get(node.mem_id):
            setting = setting._replace(footnote=mark)
        is_block = tag in tags.BLOCKS or styles.get("display") == "block" or bool(mark)
        steps = self._readers[tag](node, given, setting) if tag in self._readers else None
        if not setting.in_furniture and self._is_furniture(node, given, setting):
            parts = yield from self._apart(self._children(node, setting._replace(in_furniture=True)))
            self.furniture += filter(None, (one.words for one in layout.paragraphs(parts)))
            return
        if is_block:
            self._end_paragraph()
        yield from steps or self._children(node, setting)
        if is_block:
            self._end_paragraph()

    def _is_left_out(self, node: LexborNode, given: Attributes, styles: dict[str, str]) -> bool:
        if node.tag in _EMBEDDED:
            self.warnings.append(f"the content of <{node.tag}> is not read")
        elif is_hidden(node, given, styles):
            self._hidden += len(node.text(strip=True))
            return True
        # Such a caption repeats the picture's own text.
        repeats = node.tag == "figcaption" and given.get("aria-hidden") == "true"
        return repeats or node.tag in _UNSEEN or node.tag in _EMBEDDED

    def _is_furniture(self, node: LexborNode, given: Attributes, setting: Ancestry) -> bool:
        return is_furniture(node, given, setting.in_content) and not any(
            inner.mem_id in self._footnotes for inner in node.traverse()
        )

    def _text(self, words: str, setting: Ancestry) -> None:
        if setting.kind != "code":
            words = _SPACE.sub(" ", words)
            if not self._pieces or self._pieces[-1].words.endswith((" ", "\n")):
                words = words.lstrip(" ")
        if words:
            self._add(setting, words=layout.raised(words) if setting.raised else words)

    def _add(self, setting: Ancestry, words: str = "", cites: str = "") -> None:
        if not self._pieces:
            self._setting = setting
        self._pieces.append(setting.style._replace(words=words, cites=cites))

    def _end_paragraph(self) -> None:
        setting, pieces, self._pieces = self._setting, self._pieces, []
        if not any(piece.words.strip() or piece.cites or piece.link for piece in pieces):
            return
        if setting.footnote:
            part = Para("footnote", pieces, 0, setting.footnote)
        elif setting.kind == "heading":
            part = Para("heading", pieces, setting.rank, self._marker or "")
        elif self._marker is not None and setting.kind != "code":
            part = Para("item", pieces, setting.depth, self._marker)
        else:
            part = Para(setting.kind, pieces, setting.depth)
        self._parts.append(part)
        self._marker = None

    def _apart(self, steps: _Steps) -> Generator[tuple[LexborNode, Ancestry], None, list[Part]]:
        """Reads nodes into a list of their own."""
        self._end_paragraph()
        outer, marker, self._parts, self._marker = self._parts, self._marker, [], None
        yield from steps
        self._end_paragraph()
        inner, self._parts, self._marker = self._parts, outer, marker
        return inner

    def _list(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        items = [child for child in node.iter() if child.tag == "li"] if node.tag == "ol" else []
        named = [*self._styles.of(node, given).get("list-style", "").split(), given.get("type", "")]
        style = next((_LIST_STYLES[name] for name in named if name in _LIST_STYLES), "decimal")
        step = -1 if "reversed" in given else 1
        number = tags.integer(given.get("start"), len(items) if step < 0 else 1)
        for item in items if "none" not in named else ():
            number = tags.integer(item.attributes.get("value"), number)
            self._numbers[item.mem_id] = numeral(number, style) + ("、" if style == "一" else ".")
            number += step
        yield from self._children(node, setting._replace(depth=setting.depth + 1))

    def _item(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        self._marker = self._numbers.get(node.mem_id, "")
        yield from self._children(node, setting._replace(depth=setting.depth or 1))
        self._end_paragraph()
        self._marker = None

    def _table(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        if given.get("role") in ("presentation", "none"):
            yield from self._children(node, setting)
            return
        rows: list[list[NestedCell]] = []
        # A browser shows the head first and the foot last, wherever they stand.
        for group in sorted(node.iter(), key=lambda one: _TABLE_ORDER.get(one.tag or "", 2)):
            if group.tag == "caption":
                yield group, setting._replace(kind="caption")
                continue
            shown = list(self._shown(group, self._inside(group, setting))) if self._shows(group) else []
            for number, (row, around) in enumerate(shown):
                rows.append([])
                for cell, _ in self._shown(row, around):
                    parts = yield from self._apart(iter([(cell, around)]))
                    down, across = (tags.integer(cell.attributes.get(name), 1) for name in tags.SPANS)
                    # A span ends with its group of rows, and 0 means that far.
                    down = min(down or len(shown), len(shown) - number)
                    rows[-1].append(NestedCell(parts, down, across, cell.tag == "th" or group.tag == "thead"))
        self._parts.append(NestedTable(rows, setting.depth))

    def _shown(self, parent: LexborNode, setting: Ancestry) -> _Steps:
        nodes = (node for node in parent.iter() if node.tag in ("tr", "td", "th") and self._shows(node))
        return ((node, self._inside(node, setting)) for node in nodes)

    def _shows(self, node: LexborNode) -> bool:
        if not node.is_element_node:
            return False
        given = attributes_of(node)
        return not self._is_left_out(node, given, self._styles.of(node, given))

    def _inside(self, node: LexborNode, setting: Ancestry) -> Ancestry:
        given = attributes_of(node)
        return styled(node.tag or "", given, self._styles.of(node, given), setting)

    def _link(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        target = given.get("href", "")
        if target.startswith("#"):
            name = target[1:]
            mark = footnote_mark(node, given, setting.raised)
            if mark and name not in self._cited and (note := _footnote_at(self._ahead.get(name))):
                self._cited[name] = self._footnotes.setdefault(note.mem_id, mark)
            if mark and name in self._cited:
                self._add(setting, cites=self._cited[name])
                return
            words = node.text().strip()
            leads_back = setting.footnote and (mark or not any(map(str.isalnum, words)))
            if leads_back or (_PERMALINK.fullmatch(words) and not node.css_first("img")):
                return
        # A heading often links to itself, and a line of code to its number.
        own = target.startswith("#") and setting.kind in ("heading", "code")
        yield from self._children(node, setting if own else linked(setting, target))

    def _sign(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        """Reads an element that shows something other than its children."""
        kind = given.get("type", "text").lower()
        if node.tag == "br":
            self._add(setting, "\n")
        elif node.tag == "img":
            source = given.get("src", "")
            source = sha256(source.encode()).hexdigest()[:16] if source.startswith("data:") else source
            self._add(linked(setting, source), _SPACE.sub(" ", given.get("alt", "")))
        elif node.tag == "select":
            chosen = node.css("option[selected]") or node.css("option")[:1]
            self._text(", ".join(option.text() for option in chosen), setting)
        elif kind in ("checkbox", "radio"):
            self._add(setting, "☒ " if "checked" in given else "☐ ")
        elif kind not in ("hidden", "password"):
            self._text(given.get("value", ""), setting)
        return iter(())

    def _quotation(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        self._add(setting, "“")
        yield from self._children(node, setting)
        self._add(setting, "”")

    def _formula(self, node: LexborNode, given: Attributes, setting: Ancestry) -> _Steps:
        before, between, after = _FORMULAS[node.tag or ""]
        for number, child in enumerate(node.iter()):
            self._add(setting, between if number else before)
            yield child, setting
        self._add(setting, after)


def _names(node: LexborNode) -> list[str]:
    given = node.attributes
    return [name for name in (given.get("id"), given.get("name") if node.tag == "a" else None) if name]


def _footnote_at(node: LexborNode | None) -> LexborNode | None:
    """The block that a link's target is or lies in, unless it is a heading, a section or the like."""
    while node is not None and node.tag not in tags.BLOCKS:
        node = node.parent
    fits = node is not None and node.tag in ("p", "li", "div", "aside", "dd")
    return node if node is not None and fits and not node.css_first("h1, h2, h3, h4, h5, h6") else None
