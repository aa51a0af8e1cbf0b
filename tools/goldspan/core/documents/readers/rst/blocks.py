"""From docutils' tree to blocks."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from docutils import nodes

from goldspan.core.documents.front_matter import title_and_status
from goldspan.core.documents.model import BlockKind, Document, Range
from goldspan.core.documents.numerals import numeral
from goldspan.core.documents.readers.delimited import cell_ranges
from goldspan.core.documents.readers.passages import MarkedUpText, NestingCollector
from goldspan.core.documents.readers.rst.inline import RstInline
from goldspan.core.documents.readers.rst.places import SourceLines
from goldspan.core.documents.readers.rst.tree import Directive, Written, parse_blocks
from goldspan.core.documents.tables import Grid

_NOTE = re.compile(
    r"admonition|attention|caution|danger|error|hint|important|note|tip|warning|seealso"
    r"|epigraph|highlights|pull-quote|sidebar|topic"
)
_VERSION = re.compile(r"deprecated.*|version-?(added|changed|removed|deprecated)")
_UNSEEN = re.compile(
    r"contents|sectnum|index|meta|highlight|role|default-role|default-domain|currentmodule|tabularcolumns"
    r"|rst-class|todo|title|toctree"
)
_WRAPPER = re.compile(r"code|code-block|sourcecode|container|compound|hlist|glossary|tabs|tab-set")
_LAYOUT_OPTION = re.compile(
    r"class|name|align|widths?|height|scale|figwidth|figclass|no-?index.*|linenos|lineno-start"
    r"|emphasize-lines|number-lines|header-rows|stub-columns|delim|columns|sorted"
)
_LIST_STYLES = {"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
_BELOW_TITLES = 6


class RstBlocks:
    """Walks the tree of one document."""

    def __init__(self, text: str) -> None:
        self._source = SourceLines(text)
        self._tree = parse_blocks(self._source.lines)
        self._blocks = NestingCollector(text)
        self._inline = RstInline(self._tree)
        self._tables = count()
        self._unnamed = {"#": count(1), "*": count(1)}

    def document(self) -> Document:
        """Returns the document. Fields that stand before its first paragraph are its front matter."""
        self._all(self._tree)
        body = (node for node in self._tree if not isinstance(node, nodes.title | nodes.Invisible))
        first = next(body, None)
        fields: list[Any] = first.children if isinstance(first, nodes.field_list) else []
        return self._blocks.document(*title_and_status({one[0].astext(): one[1].astext() for one in fields}))

    def _all(self, children: Iterable[Any]) -> None:
        for node in children:
            getattr(self, f"_on_{node.tagname.lower()}", self._all)(node)

    def _take(self, node: Any) -> list[Range]:
        return self._source.take(node.rawsource, node.line) if node and node.rawsource.strip() else []

    def _words(self, kind: BlockKind, node: Any, level: int | None = None) -> None:
        if lines := self._take(node):
            self._blocks.open(kind, lines[0][0], level)
            self._inline.read(MarkedUpText(self._blocks, lines))

    def _on_written(self, node: Written) -> None:
        self._words("paragraph", node)

    def _on_title(self, node: Any) -> None:
        self._words("heading", node[0], node["level"])

    def _on_comment(self, node: Any) -> None:
        self._source.take(node.astext())

    def _on_substitution_definition(self, node: Any) -> None:
        for directive in node.findall(Directive):
            self._take(directive.arguments)

    def _on_literal_block(self, node: Any) -> None:
        self._blocks.verbatim(self._source.take(node.astext()))

    _on_doctest_block = _on_literal_block

    def _on_system_message(self, node: Any) -> None:
        """Carries the text that docutils gave up on, such as a table with a crooked border."""
        if node["level"] > self._tree.reporter.WARNING_LEVEL:
            self._all(node.findall(nodes.literal_block))

    def _on_block_quote(self, node: Any) -> None:
        with self._blocks.inside("notes"):
            self._all(node)

    def _item(self, children: Iterable[Any], marker: str = "") -> None:
        with self._blocks.inside("level"):
            if self._blocks.kind != "cell":
                self._blocks.begin("item", marker=marker)
            self._all(children)
            self._blocks.close()

    def _on_list_item(self, node: Any) -> None:
        self._item(node)

    _on_definition = _on_field_body = _on_definition_list_item = _on_list_item

    def _on_enumerated_list(self, node: Any) -> None:
        for number, item in enumerate(node, node.get("start", 1)):
            shown = numeral(number, _LIST_STYLES.get(node["enumtype"], "decimal"))
            self._item(item, f"{node['prefix']}{shown}{node['suffix']}")

    def _on_field(self, node: Any) -> None:
        self._item(node)

    def _on_line_block(self, node: Any) -> None:
        if lines := [one for line in node.findall(Written) for one in self._take(line)]:
            self._blocks.open("paragraph", lines[0][0])
            self._inline.read(MarkedUpText(self._blocks, lines))

    def _on_footnote(self, node: Any) -> None:
        labels = [child.astext() for child in node if isinstance(child, nodes.label)]
        auto = {1: "#", "*": "*"}.get(node.get("auto"), "")
        mark = auto + "".join(labels or node["names"]).lower()
        mark += str(next(self._unnamed[mark])) if mark in self._unnamed else ""
        for child in node[len(labels) :]:
            if self._blocks.kind != "cell":
                self._blocks.begin("footnote", marker=mark)
            self._all([child])
        self._blocks.close()

    _on_citation = _on_footnote

    def _on_table(self, node: Any) -> None:
        source, grid = self._source, Grid(next(self._tables))
        outer, source.in_table = source.in_table, True
        if not outer:
            source.reached = max(source.reached, (node.line or 1) - 1)
            if overhang := source.take_overhang(source.reached):
                self._blocks.open("caption", overhang[0][0])
                self._inline.read(MarkedUpText(self._blocks, overhang))
        for number, row in enumerate(row for part in node[0] for row in part):
            for entry in row:
                spans = entry.get("morerows", 0) + 1, entry.get("morecols", 0) + 1
                with self._blocks.cell(grid.place(number, *spans, isinstance(row.parent, nodes.thead))):
                    self._all(entry)
        source.in_table = outer

    def _on_directive(self, node: Directive) -> None:
        name, blocks = node["name"], self._blocks
        if _UNSEEN.fullmatch(name):
            for part in (node.arguments, *node.options.values(), node.body):
                self._take(part)
        elif name in ("table", "list-table", "csv-table"):
            self._words("caption", node.arguments)
            {"list-table": self._list_table, "csv-table": self._csv_table}.get(name, self._content)(node)
        elif name == "rubric":
            self._words("heading", node.arguments, _BELOW_TITLES)
            self._content(node)
        elif _NOTE.fullmatch(name):
            with blocks.inside("notes"):
                self._words("paragraph", node.arguments)
                self._content(node)
        elif _VERSION.fullmatch(name):
            with blocks.inside("notes"):
                self._named("paragraph", node)
                self._content(node)
        elif name == "raw" and node.body and node.arguments and "html" in node.arguments.rawsource:
            blocks.html(self._take(node.body))
        elif _WRAPPER.fullmatch(name) and not (node.arguments and "\n" in node.arguments.rawsource):
            self._content(node)
        else:
            # What it does is unknown, so its first line is kept and leads into all that it holds.
            with blocks.inside("level"):
                self._named("item", node)
                self._content(node)
        blocks.close()

    def _named(self, kind: BlockKind, node: Directive) -> None:
        """Shows a directive's name, as in `deprecated 2.0`, before its arguments."""
        arguments = self._take(node.arguments)
        for start, end in self._source.take(node["written"], node.line):
            self._blocks.open(kind, start)
            self._blocks.add(start, end, self._blocks.text[start:end])
            self._blocks.add(end, end, " ")
        if arguments:
            with self._blocks.inside("code" if node["verbatim"] else None):
                (MarkedUpText.show if node["verbatim"] else self._inline.read)(
                    MarkedUpText(self._blocks, arguments)
                )

    def _options(self, node: Directive, skipped: str = "") -> None:
        for name, option in node.options.items():
            if name != skipped and not _LAYOUT_OPTION.fullmatch(name):
                self._words("paragraph", option)

    def _content(self, node: Directive) -> None:
        self._options(node)
        if node["verbatim"]:
            self._blocks.verbatim(self._take(node.body))
        self._all(node)

    def _list_table(self, node: Directive) -> None:
        rows: list[Any] = (
            node[0].children if len(node) == 1 and isinstance(node[0], nodes.bullet_list) else []
        )
        if not rows or not all(len(row) == 1 and isinstance(row[0], nodes.bullet_list) for row in rows):
            return self._content(node)
        grid, headers = Grid(next(self._tables)), _header_rows(node)
        for number, row in enumerate(rows):
            for entry in row[0]:
                with self._blocks.cell(grid.place(number, header=number < headers)):
                    self._all(entry)
        return None

    def _csv_table(self, node: Directive) -> None:
        self._options(node, "header")
        delimiter = _value(node, "delim")
        rows: list[Sequence[list[Range]]] = []
        for part, skip in ((node.options.get("header"), len(":header:")), (node.body, 0)):
            if lines := self._take(part):
                passage = MarkedUpText(self._blocks, lines)
                found = cell_ranges(passage.text, delimiter if len(delimiter) == 1 else ",", skip)
                rows += ([passage.ranges(*cell) for cell in row] for row in found)
        grid, headers = Grid(next(self._tables)), _header_rows(node) + ("header" in node.options)
        for number, row in enumerate(rows):
            for lines in row:
                with self._blocks.cell(grid.place(number, header=number < headers)):
                    self._inline.read(MarkedUpText(self._blocks, lines))


def _value(node: Directive, name: str) -> str:
    option = node.options.get(name)
    return option.rawsource[len(name) + 2 :].strip() if option else ""


def _header_rows(node: Directive) -> int:
    return int(value) if (value := _value(node, "header-rows")).isdecimal() else 0
