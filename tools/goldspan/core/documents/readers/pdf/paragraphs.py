"""Where one paragraph ends and the next begins."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from goldspan.core.documents.readers.pdf.characters import WIDE
from goldspan.core.documents.readers.pdf.joining import ends_sentence
from goldspan.core.documents.readers.pdf.lines import BULLET, MARKER
from goldspan.core.documents.readers.pdf.shapes import PrintedLine, Style

_OPENS_ITEM = re.compile(rf"(?:{MARKER})(?:\s|(?<![\d.*–-]))")
_OPENS_WITH_BULLET = re.compile(rf"(?![*–-]){BULLET}")
_ENDS_ITEM = re.compile(r"(?:[;；]|[;,] (?:and|or))$")
# All lengths here are in font sizes.
_USUAL_PITCH = 1.35
_WIDEST_PITCH = 3
_PITCH_SLACK = 0.22
_INDENT = 0.7


class ParagraphFinder:
    """Groups lines into paragraphs by the spacing that this document uses."""

    def __init__(self, lines: Sequence[PrintedLine], body: Style) -> None:
        self._body = body
        found: defaultdict[tuple[float, bool] | None, list[float]] = defaultdict(list)
        for above, line in pairwise(lines):
            if (above.frame, above.size) == (line.frame, line.size) and _surely_wraps(above, line):
                for kind in (_kind(above, line), None):
                    found[kind].append((line.y - above.y) / line.size)
        self._pitches = {kind: min(median_low(pitches), _WIDEST_PITCH) for kind, pitches in found.items()}

    def paragraphs(self, lines: Sequence[PrintedLine]) -> list[list[PrintedLine]]:
        """Groups lines that follow one another. A heading or a block of code is a group too."""
        found: list[list[PrintedLine]] = []
        for line in lines:
            if found and self._continues(found[-1], line):
                found[-1].append(line)
            else:
                found.append([line])
        return found

    def is_code(self, lines: Sequence[PrintedLine]) -> bool:
        """Whether the lines are in a font of fixed width, unlike the rest of the document."""
        return not self._body.fixed_width and lines[0].style.fixed_width and lines[-1].style.fixed_width

    def _continues(self, paragraph: list[PrintedLine], line: PrintedLine) -> bool:
        above = paragraph[-1]
        if above.heading or line.heading:
            return above.heading == line.heading and not line.opens_heading
        # A blank line in code cannot be seen at a page break, so it never ends the block.
        if self.is_code(paragraph) and self.is_code([line]):
            return True
        if self._set_apart(above, line) or _opens_item(paragraph, line):
            return False
        finished = ends_sentence(above.text)
        if not finished and line.text[0].islower() and not self.is_code([line]):
            return not self.is_code(paragraph) or not _is_short(above, line)
        if above.style.bold != line.style.bold and _is_short(above, line):
            return False
        if finished or self.is_code([line]) or self.is_code(paragraph):
            return not _is_short(above, line) and not _indent_changes(paragraph, line)
        # At a page break no spacing backs the guess, so less is allowed for a ragged edge.
        slack = (above.margin - above.left) / 5 if above.frame == line.frame else 2 * line.size
        return not _is_short(above, line, slack)

    def _set_apart(self, above: PrintedLine, line: PrintedLine) -> bool:
        size = max(above.size, line.size)
        # Code within a sentence is often a little smaller.
        resized = (
            abs(above.size - line.size)
            > (0.2 if self.is_code([above]) != self.is_code([line]) else 0.1) * size
        )
        pitch = self._pitches.get(_kind(above, line), self._pitches.get(None, _USUAL_PITCH))
        spaced = above.sheet is line.sheet and line.y - above.y > (pitch + _PITCH_SLACK) * size
        return resized or spaced or abs(line.sheet.height - above.sheet.height) > size


def _kind(above: PrintedLine, line: PrintedLine) -> tuple[float, bool]:
    """What the distance between two lines depends on. Chinese fonts are taller."""
    return line.size, bool(WIDE.search(above.text + line.text))


def _surely_wraps(above: PrintedLine, line: PrintedLine) -> bool:
    opens_inside = line.text[0].islower() or WIDE.match(line.text)
    return bool(opens_inside) and not ends_sentence(above.text) and not _is_short(above, line)


def _is_short(above: PrintedLine, line: PrintedLine, slack: float = 0) -> bool:
    """Whether the next line's first word would have fitted on the line above."""
    # Justified text may be narrower than the page, as a quotation is.
    if abs(above.right - line.right) < 0.1 and len(above.words) > 5 and not above.style.fixed_width:
        return False
    first = line.words[0]
    width = first.right - first.left
    for word in line.words[1:]:
        if word.space_before or WIDE.match(word.text):
            break
        width = word.right - first.left
    # A Chinese line may break anywhere, but takes a character along when punctuation would open the next.
    if (wide := WIDE.search(first.text)) and len(first.text) > wide.start() + 2:
        width = min(width, (wide.start() * 0.6 + 2) * line.size)
    return above.right + width + 0.3 * line.size + slack < above.margin


def _opens_item(paragraph: list[PrintedLine], line: PrintedLine) -> bool:
    """Whether a line opens with a marker, and not with a number that a sentence has wrapped at."""
    if not _OPENS_ITEM.match(line.text):
        return False
    first, above = paragraph[0], paragraph[-1]
    hanging = line.left < above.left - _INDENT * line.size and _OPENS_ITEM.match(first.text)
    if _OPENS_WITH_BULLET.match(line.text) or hanging or _is_short(above, line) or is_tabbed(line):
        return True
    listed = _OPENS_ITEM.match(first.text) and abs(first.left - line.left) < 1
    return ends_sentence(above.text) or bool(listed and _ENDS_ITEM.search(above.text))


def is_tabbed(line: PrintedLine) -> bool:
    """Whether the first word is set off by a tab stop: by a gap that is clearly wider than the others."""
    gaps = [after.left - word.right for word, after in pairwise(line.words[:4])]
    return bool(gaps) and gaps[0] > max(0.45 * line.size, 1.4 * min(gaps[1:], default=0))


def _indent_changes(paragraph: list[PrintedLine], line: PrintedLine) -> bool:
    """Whether a line starts elsewhere than the paragraph's next line would."""
    above = paragraph[-1]
    change = (line.left - above.left) / line.size
    if len(paragraph) > 1:
        return abs(change) > _INDENT
    return change < -_INDENT if _OPENS_ITEM.match(above.text) and is_tabbed(above) else False
