"""Plain text: paragraphs, underlined titles and tables. `numbering` finds other headings, and the lists."""

import re
from collections.abc import Iterator
from itertools import groupby

from goldspan.core.documents.markers import marker_at
from goldspan.core.documents.model import Block, Cell, Document, TextRun
from goldspan.core.documents.source import DocumentFile
from goldspan.core.text.sentences import trim

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"[^\n]+")
_RULE = re.compile(r"[ \t|+:]*([-=~_*─═])(?:\1|[ \t|+:]){2,}")
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_BETWEEN_BARS = re.compile(r"(?:^|(?<=\|))[^|]*(?=\|)|(?<=\|)[^|]+$")
_BETWEEN_GAPS = re.compile(r"\S+(?: \S+)*")
_LONGEST_TITLE = 100
_FEWEST_ROWS = 3


def read(file: DocumentFile) -> Document:
    """Reads a text file."""
    document = parse(file.text())
    underlines: list[str] = []
    blocks = (block for whole in document.blocks for block in _laid_out(whole.runs[0], underlines))
    return document._replace(blocks=tuple(blocks))


def parse(text: str) -> Document:
    """Makes a paragraph of each stretch between blank lines, with every character visible."""
    runs = (TextRun(*found.span(), found[0]) for found in _PARAGRAPH.finditer(text))
    return Document(text, tuple(Block("paragraph", (run,)) for run in runs))


def _laid_out(whole: TextRun, underlines: list[str]) -> Iterator[Block]:
    """The blocks of one stretch. `underlines` gathers the kinds of underline, outermost first."""
    lines = [_part(whole, *line.span()) for line in _LINE.finditer(whole.words)]
    rules = [_RULE.fullmatch(line.words) for line in lines[:3]]
    first = 1 if rules[0] and len(lines) > 1 else 0
    title, rule = lines[first], rules[first + 1] if first + 1 < len(rules) else None
    if hashes := _HASHES.match(title.words):
        yield Block("heading", (_part(title, hashes.end(), len(title.words)),), len(hashes[1]))
        first += 1
    elif rule and len(title.words) <= _LONGEST_TITLE and len(_cells(title)) < 2 and not rules[first]:
        underlines += [rule[1]] * (rule[1] not in underlines)
        yield Block("heading", (title,), underlines.index(rule[1]) + 1)
        first += 2
    done = lines[first].start if first < len(lines) else whole.end
    rows = [(line, _cells(line)) for line in lines[first:] if not _RULE.fullmatch(line.words)]
    for has_columns, group in groupby(rows, lambda row: len(row[1]) > 1):
        table = list(group)
        if has_columns and len(table) >= _FEWEST_ROWS - ("|" in table[0][0].words):
            yield from _paragraph(whole, done, table[0][0].start)
            for row, (_, cells) in enumerate(table):
                for column, run in enumerate(cells):
                    yield Block("cell", (run,) * bool(run.words), cell=Cell(table[0][0].start, row, column))
            done = table[-1][0].end
    yield from _paragraph(whole, done, whole.end)


def _paragraph(whole: TextRun, start: int, end: int) -> Iterator[Block]:
    run = _trimmed(whole, start - whole.start, end - whole.start)
    if run.words and not _RULE.fullmatch(run.words):
        yield Block("paragraph", (run,))


def _cells(line: TextRun) -> list[TextRun]:
    """A line's cells: between bars, or between tabs or wide gaps, as long as none of them ends a sentence."""
    if "|" in line.words:
        cells = [_trimmed(line, *cell.span()) for cell in _BETWEEN_BARS.finditer(line.words.rstrip())]
        return cells[1:] if not cells[0].words else cells
    cells = [_part(line, *cell.span()) for cell in _BETWEEN_GAPS.finditer(line.words)]
    is_prose = len(cells) < 2 or any(cell.words[-1] in ".!?:,。" for cell in cells[:-1])
    return [] if is_prose or marker_at(line.words) else cells


def _trimmed(run: TextRun, start: int, end: int) -> TextRun:
    return _part(run, *trim(run.words, start, end))


def _part(run: TextRun, start: int, end: int) -> TextRun:
    return TextRun(run.start + start, run.start + end, run.words[start:end])
