"""The blocks of AsciiDoc, read line by line."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from goldspan.core.documents.front_matter import title_and_status
from goldspan.core.documents.model import BlockKind, Document, Range
from goldspan.core.documents.readers.asciidoc.conditions import ATTRIBUTE_ENTRY, shown_lines
from goldspan.core.documents.readers.asciidoc.inline import AsciiDocInline
from goldspan.core.documents.readers.asciidoc.tables import table_cells
from goldspan.core.documents.readers.passages import MarkedUpText, NestingCollector
from goldspan.core.model import limits

_FENCE = re.compile(r"([-.=*_+/])\1{3,}|--|[|,:!]={3,}|```[^`]*")
_COMMENT = re.compile(r"//(?!/).*")
_BLOCK_ATTRIBUTES = re.compile(r"\[(?:\[[^\[\]]*\]|[\w.#%{,\"'][^\[\]]*|)\]")
_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]+(\S.*?)(?: \1)?")
_AUTHOR = re.compile(r"(?P<author>[^<;]*[^<;\s])(?: *<(?P<email>[^<>]*)>)?")
_REVISION = re.compile(
    r"(?:v?(?P<revnumber>(?<=v)[^,:]*|[^,:]*(?=,)),? *)?" r"(?P<revdate>[^:]*):? *(?P<revremark>.*)"
)
_UNDERLINE = re.compile(r"([=\-~^+])\1+")
_ITEM = re.compile(
    r"[ \t]*+(?P<marker>-|\*{1,5}|\.{1,5}|•|\d{1,4}\.|[a-zA-Z]\.|[ivxIVX]{1,6}\)|<(?:\d+|\.)>)[ \t]+"
    r"(?:\[(?P<box>[ x*])\] +)?(?=\S)"
)
_TERM = re.compile(r"[ \t]*+(?!//)(\S.{0,300}?)(?<!:)(:{2,4}|;;)(?:[ \t]+|$)")
_UNSEEN = re.compile(r"'{3,}|<{3,}|([-*])( ?\1){2}|toc::\[.*\]")
_CARRIED = re.compile(r"(?:include|ifeval|video|audio)::[^\[]*\[.*\]")
_ADMONITION = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\b")
_NOTE_STYLE = re.compile(rf"{_ADMONITION.pattern}|(?:quote|verse|sidebar)\b")
_CODE_STYLE = re.compile(r"(?:source|listing|literal|stem|latexmath|asciimath)\b")


@dataclass
class _Flow:
    """The lines that are left of the document or of a block that holds blocks, and its open lists."""

    lines: deque[Range]
    level: int
    attributes: str = ""
    """What the lines in brackets say of the next block."""
    lists: list[tuple[str, int]] = field(default_factory=list)
    """The marker of each open list, and how many items it has so far."""
    attached: bool = False
    """The next block belongs to the last item."""


class AsciiDocBlocks:
    """Reads one document."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks = NestingCollector(text)
        self._inline = AsciiDocInline()
        self._front: dict[object, object] = {}
        self._in_front = True
        self._depth = 0

    def document(self) -> Document:
        """Returns the document. Attributes set before its first paragraph are its front matter."""
        self._read(shown_lines(self._text))
        self._footnotes()
        return self._blocks.document(*title_and_status(self._front))

    def _read(self, lines: Iterable[Range]) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.nested_too_deeply(limits.NESTING)
        flow = _Flow(deque(lines), self._blocks.level)
        while flow.lines:
            start, end = flow.lines.popleft()
            line = self._text[start:end]
            if not self._takes_setting(flow, line):
                is_first, self._in_front = self._in_front and not self._blocks.blocks, False
                self._block(flow, line, start, end)
                if is_first and [(block.kind, block.level) for block in self._blocks.blocks] == [
                    ("heading", 1)
                ]:
                    self._header(flow)
        self._blocks.level = flow.level
        self._depth -= 1

    def _header(self, flow: _Flow) -> None:
        """Reads the lines right under the title: settings, the authors and the revision."""
        self._in_front = True
        self._inline.attributes["doctitle"] = self._blocks.blocks[0].words
        patterns = [_REVISION, _AUTHOR]
        while flow.lines and (line := self._text[slice(*flow.lines[0])]):
            is_setting = ATTRIBUTE_ENTRY.fullmatch(line) or _COMMENT.fullmatch(line)
            if not is_setting and not (patterns and line[0].isalnum()):
                break
            where = flow.lines.popleft()
            if not self._takes_setting(flow, line):
                found = patterns.pop().match(line)
                self._inline.attributes |= {k: v for k, v in found.groupdict().items() if v} if found else {}
                self._words("paragraph", [where])

    def _takes_setting(self, flow: _Flow, line: str) -> bool:
        """Takes a line that shows nothing itself."""
        if entry := ATTRIBUTE_ENTRY.fullmatch(line):
            parts = [entry["value"] or ""]
            while parts[-1].endswith(" \\") and flow.lines:
                parts[-1:] = parts[-1][:-2], self._text[slice(*flow.lines.popleft())].strip()
            self._inline.define(entry["name"], " ".join(parts))
            if self._in_front:
                self._front[entry["name"]] = " ".join(parts)
        elif _BLOCK_ATTRIBUTES.fullmatch(line):
            flow.attributes = flow.attributes + line if line[1] in "[.#%" else line[1:] + flow.attributes
        elif line == "+" and flow.lists:
            flow.attached = True
        else:
            return not line.strip() or bool(_COMMENT.fullmatch(line) or _UNSEEN.fullmatch(line))
        return True

    def _block(self, flow: _Flow, line: str, start: int, end: int) -> None:
        blocks = self._blocks
        if not _CODE_STYLE.match(flow.attributes) and self._takes_item(flow, line, start, end):
            flow.attributes, flow.attached = "", False
            return
        if not (flow.attached or line[0].isspace()):
            flow.lists.clear()
        blocks.level = flow.level + len(flow.lists)
        if re.match(r"\.\.?[^\s.]", line):
            self._words("caption", [(start + 1, end)])
            return
        if _FENCE.fullmatch(line):
            self._fenced(flow, line, start)
        elif heading := _HEADING.fullmatch(line):
            self._heading((start + heading.start(2), start + heading.end(2)), len(heading[1]))
        elif level := self._underlined(flow, line):
            flow.lines.popleft()
            self._heading((start, end), level)
        elif _CARRIED.fullmatch(line):
            blocks.verbatim([(start, end)])
        else:
            self._paragraph(flow, line, [(start, end), *self._rest_of_paragraph(flow)])
        flow.attributes, flow.attached = "", False

    def _underlined(self, flow: _Flow, line: str) -> int:
        """The level of a title in the older style, with a line of the same length under it."""
        below = self._text[slice(*flow.lines[0])] if flow.lines else ""
        fits = _UNDERLINE.fullmatch(below) and abs(len(below) - len(line)) <= 1 and line[0].isalnum()
        return "=-~^+".index(below[0]) + 1 if fits else 0

    def _heading(self, words: Range, level: int) -> None:
        self._footnotes()
        self._words("heading", [words], level)

    def _words(self, kind: BlockKind, lines: list[Range], level: int | None = None, marker: str = "") -> None:
        self._blocks.open(kind, lines[0][0], level, marker)
        self._inline.read(MarkedUpText(self._blocks, lines))
        self._blocks.close()

    def _footnotes(self) -> None:
        """Puts the footnotes at the end of the section that cites them."""
        while self._inline.footnotes and self._blocks.kind != "cell":
            waiting, self._inline.footnotes = self._inline.footnotes, []
            for mark, lines in waiting:
                self._words("footnote", lines, 0, mark)

    def _rest_of_paragraph(self, flow: _Flow) -> list[Range]:
        lines = []
        while flow.lines and (line := self._text[slice(*flow.lines[0])]).strip():
            in_list = flow.lists and (line == "+" or _ITEM.match(line) or _TERM.match(line))
            if in_list or _FENCE.fullmatch(line) or _BLOCK_ATTRIBUTES.fullmatch(line):
                break
            lines.append(flow.lines.popleft())
        return lines

    def _uncommented(self, lines: Iterable[Range]) -> list[Range]:
        return [line for line in lines if not _COMMENT.fullmatch(self._text, *line)]

    def _paragraph(self, flow: _Flow, line: str, lines: list[Range]) -> None:
        if line[0].isspace() or _CODE_STYLE.match(flow.attributes):
            self._code(lines, flow.attributes)
        elif not flow.attributes.startswith("comment"):
            is_note = _NOTE_STYLE.match(flow.attributes) or _ADMONITION.match(line) or line.startswith("> ")
            lines = [(start + 2 * self._text.startswith("> ", start, end), end) for start, end in lines]
            with self._blocks.inside("striking" if "line-through" in flow.attributes else None):
                self._words("note" if is_note else "paragraph", self._uncommented(lines) or lines)

    def _code(self, lines: list[Range], attributes: str) -> None:
        if lines and re.search(r"subs=.*(attributes|normal)", attributes):
            self._blocks.open("code", lines[0][0])
            with self._blocks.inside("code"):
                self._inline.read_code(MarkedUpText(self._blocks, lines))
            self._blocks.close()
        else:
            self._blocks.verbatim(lines)

    def _takes_item(self, flow: _Flow, line: str, start: int, end: int) -> bool:
        blocks = self._blocks
        if item := _ITEM.match(line):
            marker = item["marker"]
            number = self._enter_list(flow, re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", marker)))
            shown = f"{number}." if marker[0] == "." else marker if marker[0].isalnum() else ""
            blocks.open("item", start, marker=shown)
            if item["box"]:
                box = start + item.start("box")
                blocks.add(box - 1, box + 3, "☐ " if item["box"] == " " else "☒ ")
        elif not _HEADING.fullmatch(line) and (item := _TERM.match(line)):
            self._enter_list(flow, item[2])
            self._words("item", [(start + item.start(1), start + item.end(1))])
            blocks.open("item", start + item.end(), blocks.level + 1)
            while item.end() == len(line) and flow.lines and flow.lines[0][0] == flow.lines[0][1]:
                flow.lines.popleft()
            if flow.lines and item.end() == len(line) and _HEADING.fullmatch(self._text, *flow.lines[0]):
                return True
        else:
            return False
        lines = [(start + item.end(), end), *self._uncommented(self._rest_of_paragraph(flow))]
        self._inline.read(MarkedUpText(blocks, lines))
        blocks.close()
        return True

    def _enter_list(self, flow: _Flow, marker: str) -> int:
        """Returns an item's number. A marker that no open list has starts a list inside them."""
        markers = [open_marker for open_marker, _ in flow.lists]
        depth = markers.index(marker) if marker in markers else len(markers)
        first = re.search(r"start=(\d{1,6})", flow.attributes)
        number = flow.lists[depth][1] + 1 if marker in markers else int(first[1]) if first else 1
        flow.lists[depth:] = [(marker, number)]
        self._blocks.level = flow.level + depth + 1
        return number

    def _fenced(self, flow: _Flow, fence: str, start: int) -> None:
        closing, lines = "```" if fence[0] == "`" else fence, []
        while flow.lines and self._text[slice(*(line := flow.lines.popleft()))] != closing:
            lines.append(line)
        if fence[0] == "/" or flow.attributes.startswith("comment"):
            return
        if fence[0] in "|,:!":
            self._table(self._uncommented(lines), fence, flow.attributes, start)
        elif _CODE_STYLE.match(flow.attributes) or (fence[0] in "-.`" and fence != "--"):
            self._code(lines, flow.attributes)
        elif fence[0] == "+":
            self._blocks.html(lines)
        else:
            is_note = fence[0] in "_*" or _NOTE_STYLE.match(flow.attributes)
            with self._blocks.inside("notes" if is_note else None):
                self._read(lines)

    def _table(self, lines: list[Range], fence: str, attributes: str, start: int) -> None:
        passage = MarkedUpText(self._blocks, lines)
        for cell, (first, last) in table_cells(passage.text, fence, attributes, start):
            written = passage.text[first:last]
            first += len(written) - len(written.lstrip())
            content = passage.ranges(first, first + len(written.strip()))
            with self._blocks.cell(cell):
                # One line is mostly a value, such as `- 5`, that only looks like the start of a block.
                if len(content) == 1:
                    self._inline.read(MarkedUpText(self._blocks, content))
                else:
                    self._read(content)
