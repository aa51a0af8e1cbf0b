"""Cutting paragraphs at the lines that people typed as list items or titles."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from goldspan.core.documents.markers import BULLET, TypedMarker, marker_at, names_a_clause
from goldspan.core.documents.model import Block, TextRun
from goldspan.core.documents.notices import date_lines, is_note_title, notice_in
from goldspan.core.text.patterns import lazy_pattern

_ENDS_SENTENCE = lazy_pattern(r"[.!?。！？][\"'”’)）]*\s*$")
# A line that ends like this goes on in the next, whatever that starts with.
_DANGLING = lazy_pattern(
    r"(?i)(?:\b(?:in|of|to|at|by|on|see|under|than|least|most|the|is|are|be|from|with|section|article|page)"
    r"|[第见照据为至于和及、])\s*$"
)
_NOT_A_TITLE = lazy_pattern(
    r"(?i:[,;.!，；。！、…]\W*$|[;；。|=]|://|^\W*$|\s(?:and|or)$)|^[a-z]+\b(?![.-])|[a-z]{3}\. "
)
_LAST_BRACKETS = lazy_pattern(r"(?<=.)[(（][^()（）]*[)）]$")
_CAPITALISED = lazy_pattern(
    r"[A-Z][\w'’-]*(?:[,;]? (?:[A-Z][\w'’-]*|(?:an?|and|or|of|the|to|for|in|on|by)\b|&))*+\.?"
)
_BARE_NUMBER = lazy_pattern(r"(\d\d?)\s+(?=([A-Z][A-Za-z]{2}|[\u4e00-\u9fff]{2}))")
_CAPTION = lazy_pattern(r"(?i)(?:table|figure|fig\.|listing|[表图圖]|示例)\s?[\d一二三四五六七八九十]")
# Widths are in columns, of which a Chinese character takes two.
_WIDEST_TITLE = 80
_WIDEST_PLAIN_TITLE = 50
_NEVER_WRAPPED = 30
_SPARE_LETTERS = 10


class MarkedBlock(NamedTuple):
    """A block, with the mark that was taken off its start or that its reader gave it."""

    block: Block
    marker: TypedMarker | None = None


class _Line(NamedTuple):
    start: int
    words: str
    marker: TypedMarker | None


class RunCutter:
    """Cuts a block's runs down to ranges of its words."""

    def __init__(self, block: Block) -> None:
        self._runs = block.runs
        self._starts = list(accumulate((len(run.words) for run in block.runs), initial=0))

    def between(self, first: int, last: int) -> tuple[TextRun, ...]:
        """Returns the runs from one offset of the words to another."""
        kept = []
        own = slice(max(bisect_left(self._starts, first) - 1, 0), bisect_right(self._starts, last))
        for run, at in zip(self._runs[own], self._starts[own], strict=False):
            left, right = max(first - at, 0), min(last - at, len(run.words))
            if (left, right) == (0, len(run.words)):
                kept.append(run)
            elif left < right:
                start, end = min(run.start + left, run.end), min(run.start + right, run.end)
                opening, closing = run.opening * (left == 0), run.closing * (right == len(run.words))
                words = run.words[left:right]
                kept.append(run._replace(start=start, end=end, words=words, opening=opening, closing=closing))
        return tuple(kept)


def entries_of(blocks: Sequence[Block]) -> Iterator[MarkedBlock]:
    """Yields the blocks, with each paragraph cut where a line starts an item or ends a title."""
    blocks = _with_bare_numbers(blocks)
    last: dict[str, int] = {}
    lines = [_lines(block, last) for block in blocks]
    present = {(one.marker.style, one.marker.value) for own in lines for one in own if one.marker}
    taken: dict[str, int] = {}
    for block, own in zip(blocks, lines, strict=True):
        if block.kind == "paragraph" and (len(own) > 1 or (own and own[0].marker)):
            yield from _cut(block, own, present, taken)
        elif block.kind == "item":
            yield MarkedBlock(block, (own[0].marker if own else None) or BULLET)
        elif block.kind == "heading" and own and (marker := own[0].marker) and _counts(marker, present):
            is_address = own[0].words[marker.end :].strip() or names_a_clause(marker.text)
            runs = RunCutter(block).between(own[0].start + marker.end, len(block.words))
            yield MarkedBlock(
                block._replace(runs=runs, marker=marker.text) if is_address and marker.text else block
            )
        else:
            yield MarkedBlock(block)


def _with_bare_numbers(blocks: Sequence[Block]) -> list[Block]:
    """Takes the numbers off headings that count up without a dot. "2 Rooms" and "3 Rooms" keep theirs."""
    headings = ((at, one) for at, one in enumerate(blocks) if one.kind == "heading" and not one.marker)
    bare = {at: found for at, one in headings if (found := _BARE_NUMBER.match(one.words))}
    openings = {(blocks[at].level, int(found[1])): found[2] for at, found in bare.items()}
    result = list(blocks)
    for at, found in bare.items():
        block = blocks[at]
        beside = {openings.get((block.level, int(found[1]) + step)) for step in (-1, 1)} - {None}
        if beside and found[2] not in beside:
            runs = RunCutter(block).between(found.end(), len(block.words))
            result[at] = block._replace(runs=runs, marker=found[1])
    return result


def is_title(block: Block, *, numbered: bool) -> bool:
    """Whether a block's words could be a heading. A notice, a date line or a caption never is."""
    # Most blocks are far too long, which their first words show.
    if len(" ".join(block.words[: _WIDEST_TITLE + _SPARE_LETTERS].split())) > _WIDEST_TITLE:
        return False
    if len(words := " ".join(block.words.split())) > _WIDEST_TITLE:
        return False
    bare = _LAST_BRACKETS.sub("", words).rstrip()
    capitalised = _CAPITALISED.fullmatch(bare) is not None
    marked = numbered or block.bold or capitalised
    if _width(words) > (_WIDEST_TITLE if marked else _WIDEST_PLAIN_TITLE):
        return False
    if numbered and (block.bold or capitalised):
        return not notice_in(block._replace(kind="heading"))
    if _NOT_A_TITLE.search(words) or (
        not block.bold and re.search(r"，|[:：]$" if numbered else "[，:：]", words)
    ):
        return numbered and not words
    if numbered:
        return not notice_in(block._replace(kind="heading"))
    is_prose = any(run.words.strip() and not (run.link or run.code) for run in block.runs)
    has_letters = any(map(str.isalpha, words))
    # "Hotels (only for staff)" is a title that limits itself, and no notice on the section above it.
    notice = notice_in(block._replace(runs=(TextRun(0, 0, bare),)))
    is_other = _CAPTION.match(words) or is_note_title(words) or notice or date_lines(words)
    return is_prose and has_letters and not is_other


def _lines(block: Block, last: dict[str, int]) -> list[_Line]:
    """The lines that may start with a mark. `last` follows the latest value of each style."""
    if block.kind == "item":
        texts = [(0, f"{block.marker} A")] if block.marker else []
    elif block.kind == "paragraph" or (block.kind == "heading" and not block.marker):
        texts, start = [], 0
        for line in block.words.split("\n"):
            if line.strip():
                texts.append((start, line))
            start += len(line) + 1
    else:
        return []
    lines = []
    for start, words in texts:
        in_code = block.kind != "item" and not start and block.runs[0].code
        if marker := None if in_code else marker_at(words, last):
            last[marker.style] = marker.value
        lines.append(_Line(start, words, marker))
    return lines


def _counts(marker: TypedMarker, present: set[tuple[str, int]]) -> bool:
    return not marker.doubtful or _in_series(marker, present)


def _in_series(marker: TypedMarker, present: set[tuple[str, int]]) -> bool:
    return any((marker.style, marker.value + step) in present for step in (-1, 1))


def _cut(
    block: Block, lines: list[_Line], present: set[tuple[str, int]], taken: dict[str, int]
) -> Iterator[MarkedBlock]:
    widest = max(_width(line.words) for line in lines)
    bullets = sum(1 for line in lines if line.marker and not line.marker.text)
    cuts: list[tuple[int, int, TypedMarker | None]] = [(0, 0, None)]
    above, title_above = "", False
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        marker, rest = line.marker, line.words[line.marker.end if line.marker else 0 :]
        short = _width(line.words) <= max(_NEVER_WRAPPED, 0.7 * widest)
        alone = below is None or (short and not below.words.lstrip()[0].islower())
        title = bool(marker and marker.text) and alone and _is_title_line(rest, block, lines)
        if marker is None or not _counts(marker, present):
            starts = False
        elif not marker.text:
            starts = bool(rest.strip()) and (not above or bullets > 1 or above.rstrip()[-1] in ":：")
        elif not above or title_above:
            lone = marker.value > 1 and not _in_series(marker, present)
            starts = title or not (lone and (marker.dotted or marker.style == "1."))
        else:
            starts = _interrupts(marker, above[-20:], title, present, taken)
        # "Part B" with no title is a name, which says what the text below it is about.
        if marker and starts and (rest.strip() or below or names_a_clause(marker.text)):
            taken[marker.style] = marker.value
            cuts.append((line.start, line.start + marker.end, marker))
        elif title_above:
            cuts.append((line.start, line.start, None))
        above, title_above = line.words, title and starts and bool(rest.strip() or (marker and marker.named))
    if len(cuts) == 1:
        yield MarkedBlock(block)
        return
    words, cutter = block.words, RunCutter(block)
    for (_, start, marker), (end, _, _) in pairwise([*cuts, (len(words), 0, None)]):
        piece = words[start:end]
        runs = cutter.between(end - len(piece.lstrip()), start + len(piece.rstrip()))
        if marker or runs:
            yield MarkedBlock(block._replace(runs=runs, marker=marker.text if marker else ""), marker)


def _is_title_line(words: str, block: Block, lines: list[_Line]) -> bool:
    line = Block("paragraph", (TextRun(0, 0, words),), bold=block.bold and len(lines) == 1)
    return is_title(line, numbered=True)


def _interrupts(
    marker: TypedMarker, above: str, title: bool, present: set[tuple[str, int]], taken: dict[str, int]
) -> bool:
    """Whether a mark in the middle of a paragraph starts something, and not just a wrapped line."""
    if _DANGLING.search(above):
        return False
    goes_on = taken.get(marker.style) == marker.value - 1
    begins = marker.value == 1 and (marker.style, 2) in present
    return goes_on or begins or ((title or marker.named) and _ENDS_SENTENCE.search(above) is not None)


def _width(words: str) -> int:
    return (len(words) + len(words.encode(errors="replace"))) // 2
