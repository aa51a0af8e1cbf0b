"""Markdown and MDX, from the events of pulldown-cmark, which give the range of every piece of text."""

import re
import tomllib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import pyromark
from pyromark import Options

from goldspan.core.documents.collector import Collector
from goldspan.core.documents.front_matter import title_and_status
from goldspan.core.documents.model import Block, Cell, Document
from goldspan.core.documents.readers.embedded_html import EmbeddedHtml
from goldspan.core.documents.readers.markdown_dialects import INCLUDE, CommonText
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.yaml_text import parse_yaml_mapping

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w#\"-])(.{0,20000}?)\n\1[ \t]*(?=\n|\Z)", re.DOTALL)
_ANCHOR = re.compile(r"\{:? ?#[-\w]{1,100} ?\}")
_SIGNS = "\n*_`~[<|&\\"
_INLINE = frozenset({"Emphasis", "Strong", "Link", "Image"})
_Event = tuple[str, Any, int, int]


def read(file: DocumentFile) -> Document:
    """Reads a Markdown file."""
    text = file.text()
    if len(text) > limits.MARKDOWN_SIGNS and sum(map(text.count, _SIGNS)) > limits.MARKDOWN_SIGNS:
        raise ValueError(f"it has more than {limits.MARKDOWN_SIGNS:,} line ends and signs of markup")
    return parse(text, mdx=file.suffix == "mdx")


def parse(text: str, *, mdx: bool = False) -> Document:
    """Finds the blocks of Markdown text."""
    blocks = Collector(text)
    fields, body = None, 0
    if (front := _FRONT_MATTER.match(text)) and (fields := _fields(front[1], front[2])) is not None:
        blocks.begin("front")
        blocks.add(*front.span(2), front[2])
        blocks.end()
        body = front.end()
    reader, common = _EventReader(blocks), CommonText(text, body, mdx=mdx)
    for name, value, start, end in _events(common):
        reader.take(name, value, start, end)
    document = blocks.document(*title_and_status(fields or {}))
    if common.notes or common.titles:
        return document._replace(blocks=tuple(_in_containers(document.blocks, common)))
    return document


def _fields(fence: str, content: str) -> Mapping[Any, object] | None:
    """The front matter's fields, or None where the two fences are mere rules with text between them."""
    try:
        return tomllib.loads(content) if fence == "+++" else parse_yaml_mapping(content.encode(), "")
    except (InputError, tomllib.TOMLDecodeError):
        return dict(re.findall(r"(?m)^([\w-]+):[ \t]*(.*)$", content)) or None


def _events(common: CommonText) -> Iterable[_Event]:
    """Each event's name, value and range in the file."""
    shift = common.shift
    return _with_origins(_parsed(common.text, 0), common) if shift is None else _parsed(common.text, shift)


def _parsed(text: str, shift: int) -> list[_Event]:
    """The parser's events, with `shift` added to each offset. It counts bytes, and goldspan characters."""
    events: list[Any] = list(pyromark.events_with_range(text, options=_OPTIONS))
    offsets: Mapping[int, int] | range = range(shift, shift + len(text) + 1)
    if not text.isascii():
        data, marks = text.encode(), sorted({0, *(at for _, where in events for at in where.values())})
        steps = [len(data[left:right].decode()) for left, right in pairwise(marks)]
        offsets = dict(zip(marks, accumulate(steps, initial=shift), strict=True))
    return [
        (name, value, offsets[where["start"]], offsets[where["end"]])
        for event, where in events
        for name, value in [(event, None) if isinstance(event, str) else event.popitem()]
    ]


def _with_origins(events: list[_Event], common: CommonText) -> Iterator[_Event]:
    for name, value, start, end in events:
        if name == "Text" and len(value) == end - start:
            for left, right in common.unbroken(start, end):
                yield name, value[left - start : right - start], *common.origin(left, right)
        else:
            yield name, value, *common.origin(start, end)


def _in_containers(blocks: Sequence[Block], common: CommonText) -> Iterator[Block]:
    """Makes notes of the paragraphs in admonitions, and lets the title of a tab count as a bold line."""
    notes = sorted(common.notes)
    reach = list(accumulate((end for _, end in notes), max, initial=0))
    for block in blocks:
        if block.kind != "paragraph":
            yield block
        elif (start := block.runs[0].start) < reach[bisect_right(notes, start, key=lambda note: note[0])]:
            yield block._replace(kind="note")
        else:
            yield block._replace(bold=True) if start in common.titles else block


class _EventReader:
    def __init__(self, blocks: Collector) -> None:
        self._blocks = blocks
        self._html = EmbeddedHtml(blocks)
        self._html_lines: list[tuple[int, int]] = []
        self._numbers: list[int | None] = []
        self._footnote = ""
        self._cell = Cell(0, 0, 0)

    def take(self, name: str, value: Any, start: int, end: int) -> None:
        blocks = self._blocks
        if name == "Text":
            if "{" in value and len(value) == end - start:
                self._without_directives(value, start, end)
            else:
                blocks.add(start, end, value)
        elif name in ("Start", "End"):
            tag, detail = (value, None) if isinstance(value, str) else value.popitem()
            if tag in _INLINE:
                self._inline(tag, detail, name == "Start", start, end)
            elif name == "Start":
                self._start(tag, detail, start)
            else:
                self._end(tag)
        elif name in ("SoftBreak", "HardBreak"):
            blocks.add(end - 1, end, "\n")
        elif name == "Code":
            self._code(value, start, end)
        elif name == "InlineHtml":
            self._html.take_inline(start, end)
        elif name == "Html":
            self._html_lines.append((start, end))
        elif name == "FootnoteReference":
            blocks.add(start, end, "", cites=value.casefold())
        elif name == "TaskListMarker":
            blocks.add(start, end, "☒ " if value else "☐ ")

    def _without_directives(self, words: str, start: int, end: int) -> None:
        done, unseen = 0, _ANCHOR if self._blocks.kind == "heading" else INCLUDE
        for directive in unseen.finditer(words):
            self._blocks.add(start + done, start + directive.start(), words[done : directive.start()])
            done = directive.end()
        self._blocks.add(start + done, end, words[done:])

    def _code(self, words: str, start: int, end: int) -> None:
        blocks = self._blocks
        at = blocks.text.find(words, start + 1, end)
        blocks.markup_opens(start)
        blocks.code += 1
        blocks.add(*((at, at + len(words)) if at >= 0 else (start + 1, end - 1)), words)
        blocks.code -= 1
        blocks.markup_closes(end)

    def _inline(self, tag: str, detail: Any, opens: bool, start: int, end: int) -> None:
        blocks, text = self._blocks, self._blocks.text
        # Between two digits a star multiplies, though CommonMark takes it for emphasis.
        if tag == "Emphasis" and text[start - 1 : start].isdigit() and text[start + 1 : start + 2].isdigit():
            blocks.add(*((start, start + 1) if opens else (end - 1, end)), text[start])
        elif opens:
            blocks.markup_opens(start)
            blocks.bold += tag == "Strong"
            if detail:
                blocks.links.append(detail["dest_url"])
        else:
            if tag == "Image":
                blocks.add(end, end, "")
            blocks.markup_closes(end)
            blocks.bold -= tag == "Strong"
            if tag in ("Link", "Image") and blocks.links:
                blocks.links.pop()

    def _start(self, tag: str, detail: Any, start: int) -> None:
        blocks = self._blocks
        if tag == "Paragraph" and self._footnote:
            blocks.begin("footnote", marker=self._footnote)
        elif tag == "Paragraph" and (blocks.kind != "item" or blocks.has_words):
            self._html.break_paragraph(start)
        elif tag == "Heading":
            blocks.begin("heading", int(detail["level"][1]))
        elif tag == "CodeBlock":
            blocks.begin("code")
            blocks.code += 1
        elif tag == "List":
            self._numbers.append(detail)
        elif tag == "Item":
            blocks.level += 1
            blocks.begin("item", marker=self._next_marker())
        elif tag == "BlockQuote":
            blocks.notes += 1
            # GitHub shows the kind of an alert as its title.
            if detail and (at := blocks.text.find("[!", start) + 2) > 1:
                blocks.end()
                blocks.add(at, at + len(detail), detail)
                blocks.end()
        elif tag == "Strikethrough":
            blocks.striking += 1
        elif tag == "FootnoteDefinition":
            self._footnote = detail.casefold()
        elif tag.startswith("Table"):
            self._table_part(tag, start)

    def _next_marker(self) -> str:
        if (number := self._numbers[-1]) is None:
            return ""
        self._numbers[-1] = number + 1
        return f"{number}."

    def _table_part(self, tag: str, start: int) -> None:
        if tag == "Table":
            self._cell = Cell(start, 0, 0, header=True)
        elif tag == "TableRow":
            self._cell = Cell(self._cell.table, self._cell.row + 1, 0)
        elif tag == "TableCell":
            self._blocks.begin("cell", cell=self._cell)
            self._cell = self._cell._replace(column=self._cell.column + 1)

    def _end(self, tag: str) -> None:
        blocks = self._blocks
        if tag == "Strikethrough":
            blocks.striking -= 1
        elif tag == "HtmlBlock":
            self._html.take_block(self._html_lines)
            self._html_lines = []
        else:
            self._html.close_inline()
            if tag != "Paragraph" or blocks.kind != "cell":
                blocks.end()
        blocks.code -= tag == "CodeBlock"
        blocks.level -= tag == "Item"
        blocks.notes -= tag == "BlockQuote"
        if tag == "List":
            self._numbers.pop()
        elif tag == "FootnoteDefinition":
            self._footnote = ""
