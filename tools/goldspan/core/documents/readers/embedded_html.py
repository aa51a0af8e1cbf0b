"""The HTML inside Markdown. Its elements may open in one block and close several blocks later."""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from html.parser import HTMLParser
from itertools import accumulate

from goldspan.core.documents.collector import Collector
from goldspan.core.documents.readers import html_tags
from goldspan.core.documents.readers.markdown_dialects import NOTE_NAME
from goldspan.core.documents.tables import Grid

_BLOCKS = "blockquote center dd details div dl dt figcaption figure hr ol p section summary tbody thead ul"
_BREAKS = frozenset(_BLOCKS.split())
_INLINE = (
    "a abbr b br cite code del em font i img ins kbd mark pre s small span strike strong sub tt u var wbr"
)
_IN_SENTENCE = frozenset(_INLINE.split())
_KNOWN = _BREAKS | {*_IN_SENTENCE, "caption", "li", "script", "style", "table", "td", "th", "tr"}
_STRUCK_OR_HIDDEN = re.compile(r"line-through|display:\s*none|visibility:\s*hidden")


class EmbeddedHtml(HTMLParser):
    """Passes what the tags mean on to a collector."""

    def __init__(self, blocks: Collector) -> None:
        super().__init__(convert_charrefs=False)
        self._blocks = blocks
        self._elements: list[tuple[str, bool, Callable[[], object]]] = []
        """The open elements: the tag, whether it opened inside a paragraph, and what closing it undoes."""
        self._open: Counter[str] = Counter()
        self._numbers: list[int | None] = []
        self._starts: Sequence[int] = ()
        self._inline = False
        self._grid, self._row, self._nested = Grid(0), -1, 0

    def take_inline(self, start: int, end: int) -> None:
        """Reads one tag or comment inside a paragraph."""
        lines = self._blocks.text[start:end].split("\n")
        self._read("\n".join(lines), list(accumulate((len(one) + 1 for one in lines), initial=start)), True)

    def take_block(self, lines: Sequence[tuple[int, int]]) -> None:
        """Reads a block, given as the ranges of its lines."""
        # The parser of Markdown reports the indentation that it restores as an empty range.
        lines = [line for line in lines if line[0] < line[1]]
        text = "".join(self._blocks.text[start:end] for start, end in lines)
        opens = text.find("<!--", text.rfind("-->") + 1)
        unclosed = opens >= 0
        self._read(text[:opens] if unclosed else text, [start for start, _ in lines], False)
        # A blank line ends the block for Markdown, but not the comment for a browser.
        if unclosed and lines[-1][1] > self._blocks.hidden_until:
            closes = self._blocks.text.find("-->", lines[-1][1])
            self._blocks.hidden_until = closes + 3 if closes >= 0 else len(self._blocks.text)
        self.break_paragraph(lines[-1][1] if lines else 0)

    def close_inline(self) -> None:
        """Closes what was left open in a paragraph, such as an `<s>` that was meant as a placeholder."""
        while self._elements and self._elements[-1][1]:
            self._close()

    def _close(self) -> str:
        tag, _, undo = self._elements.pop()
        self._open[tag] -= 1
        undo()
        return tag

    def break_paragraph(self, offset: int) -> None:
        """Ends a paragraph. A cell stays one block, whatever it holds."""
        if self._blocks.kind == "cell":
            self._blocks.add(offset, offset, " ")
        elif self._blocks.has_words:
            self._blocks.end()

    def _read(self, text: str, line_starts: Sequence[int], inline: bool) -> None:
        self._starts, self._inline = line_starts, inline
        self.reset()
        self.feed(text)
        self.close()

    @property
    def _offset(self) -> int:
        line, column = self.getpos()
        return self._starts[min(line, len(self._starts)) - 1] + column

    def handle_data(self, data: str) -> None:
        """Adds text line by line, since the lines of a block need not touch in the file."""
        if self.cdata_elem:
            return
        start, line = self._offset, self.getpos()[0]
        for number, words in enumerate(re.findall(r"[^\n]*\n|[^\n]+", data)):
            start = self._starts[min(line + number, len(self._starts)) - 1] if number else start
            self._blocks.add(start, start + len(words), words)

    def parse_html_declaration(self, i: int) -> int:
        """Skips `<!...>` as a browser does. The standard parser raises on some of them."""
        return self.rawdata.find(">", i) + 1 or len(self.rawdata)

    def handle_entityref(self, name: str) -> None:
        """Adds the character that `&name;` stands for."""
        start = self._offset
        end = start + 1 + len(name) + self._blocks.text.startswith(";", start + 1 + len(name))
        self._blocks.add(start, end, html.unescape(self._blocks.text[start:end]))

    def handle_charref(self, name: str) -> None:
        """Adds the character that `&#number;` stands for."""
        self.handle_entityref(f"#{name}")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Opens an element, and remembers how to close it."""
        blocks, start, source = self._blocks, self._offset, self.get_starttag_text() or ""
        given = {name: value or "" for name, value in attrs}
        if self._is_words(tag):
            blocks.add(start, start + len(source), source)
        elif tag == "br":
            blocks.add(start, start + len(source), "\n")
        elif tag == "img":
            blocks.links.append(given.get("src", ""))
            blocks.add(start, start + len(source), given.get("alt", ""))
            blocks.links.pop()
        elif tag == "input" and given.get("type") in ("checkbox", "radio"):
            blocks.add(start, start + len(source), "☒ " if "checked" in given else "☐ ")
        elif self._open["td"] + self._open["th"] and tag == "table":
            self._push(tag, self._nested_table())
        else:
            self._begin_block(tag, given, start)
            if self._inline:
                blocks.markup_opens(start)
            self._push(tag, self._begin_style(tag, given))

    def _push(self, tag: str, undo: Callable[[], object]) -> None:
        self._elements.append((tag, self._inline and tag in _IN_SENTENCE, undo))
        self._open[tag] += 1

    def _nested_table(self) -> Callable[[], object]:
        """A table in a cell is words of that cell."""
        self._nested += 1
        return lambda: setattr(self, "_nested", self._nested - 1)

    def handle_endtag(self, tag: str) -> None:
        """Closes an element, with all that were left open inside it."""
        blocks, start = self._blocks, self._offset
        end = blocks.text.find(">", start) + 1 or start
        if self._is_words(tag):
            if blocks.text.startswith("</", start):
                blocks.add(start, end, blocks.text[start:end])
            return
        if self._inline:
            blocks.markup_closes(end)
        nested = self._nested
        while self._open[tag] and self._close() != tag:
            pass
        if tag in _BREAKS or nested:
            self.break_paragraph(start)
        elif tag in ("caption", "td", "th", "table") or html_tags.HEADING.fullmatch(tag):
            blocks.end()

    def _is_words(self, tag: str) -> bool:
        # In a sentence, `<name>` is mostly a placeholder, and without its tags 10<sup>2</sup> reads 102.
        return tag == "sup" or (
            self._inline and tag not in _KNOWN and tag != "input" and not html_tags.HEADING.fullmatch(tag)
        )

    def _begin_block(self, tag: str, given: dict[str, str], start: int) -> None:
        blocks = self._blocks
        if self._nested:
            self.break_paragraph(start)
        elif tag == "table":
            self._grid, self._row = Grid(start), -1
        elif tag == "tr":
            self._row += 1
        elif tag in ("td", "th"):
            rows, columns = (_count(given.get(key, "")) for key in html_tags.SPANS)
            blocks.begin("cell", cell=self._grid.place(max(self._row, 0), rows, columns, tag == "th"))
        elif blocks.kind == "cell" or tag in _BREAKS:
            if tag in _BREAKS or tag == "li":
                self.break_paragraph(start)
        elif tag == "caption":
            blocks.begin("caption")
        elif tag == "li":
            number = self._numbers[-1] if self._numbers else None
            if number is not None:
                self._numbers[-1] = number + 1
            blocks.begin("item", max(blocks.level, 1), "" if number is None else f"{number}.")
        elif html_tags.HEADING.fullmatch(tag):
            blocks.begin("heading", int(tag[1]))

    def _begin_style(self, tag: str, given: dict[str, str]) -> Callable[[], object]:
        blocks = self._blocks
        if tag == "a" and given.get("href"):
            blocks.links.append(given["href"])
            return lambda: blocks.links and blocks.links.pop()
        if tag in ("ul", "ol") and "hidden" not in given:
            self._numbers.append(_count(given.get("start", "")) if tag == "ol" else None)
            blocks.level += 1
            return self._end_list
        if tag in html_tags.STRUCK or "hidden" in given or _STRUCK_OR_HIDDEN.search(given.get("style", "")):
            style = "striking"
        elif tag in html_tags.CODE:
            style = "code"
        elif tag in html_tags.BOLD:
            style = "bold"
        elif tag == "blockquote" or (
            not self._inline and NOTE_NAME.search(f"{tag} {given.get('class', '')}")
        ):
            style = "notes"
        else:
            return lambda: None
        setattr(blocks, style, getattr(blocks, style) + 1)
        return lambda: setattr(blocks, style, getattr(blocks, style) - 1)

    def _end_list(self) -> None:
        self._numbers.pop()
        self._blocks.level -= 1


def _count(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 10 else 1
