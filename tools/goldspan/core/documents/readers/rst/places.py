"""Finding docutils' texts in the file again: it keeps line numbers at best, and no columns."""

from bisect import bisect_left
from itertools import accumulate, chain, takewhile

from goldspan.core.documents.model import Range

# docutils cannot hold these in a line. A space in their place keeps every column.
_SPACES = dict.fromkeys(map(ord, "\v\f\x1c\x1d\x1e\x85\u2028\u2029"), " ")


class SourceLines:
    """A file's lines. Each stretch is given out once, so equal cells of one row get their own places."""

    def __init__(self, text: str) -> None:
        self._written = text.translate(_SPACES).split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._written), initial=0))
        self.lines = [line.expandtabs().rstrip() for line in self._written]
        """What docutils is given."""
        self._free = list(self.lines)
        self.reached = 0
        """The line from which a text without a line number is looked for."""
        self.in_table = False

    def take(self, text: str, line: int | None = None) -> list[Range]:
        """Returns the range of each line of a text. `line` is where it probably starts, counted from 1."""
        parts = text.split("\n")
        for first in chain([line - 1] if line else [], range(self.reached, len(self.lines))):
            free = self._free[first : first + len(parts)]
            if len(free) == len(parts) and all(map(str.__contains__, free, parts)):
                self.reached = self.reached if self.in_table else first + len(parts) - 1
                return [self._take(number, part) for number, part in enumerate(parts, first)]
        # After a broken table, docutils goes back and reports some of its lines a second time.
        if all(any(part in written for written in self.lines) for part in parts):
            return []
        raise ValueError(f"the text after line {self.reached + 1} cannot be followed")

    def take_overhang(self, border: int) -> list[Range]:
        """Returns the lines under a simple table's top border that docutils drops for a blank first cell."""
        top = self.lines[border]
        width = len(top) - len(top.lstrip().lstrip("="))
        margin = " " * width if top.lstrip().startswith("=") else "\0"
        below = takewhile(lambda n: self.lines[n].startswith(margin), range(border + 1, len(self.lines)))
        return [self._take(number, self._free[number].strip()) for number in below]

    def _take(self, number: int, part: str) -> Range:
        free = self._free[number]
        left = free.find(part)
        # Outside tables a text ends its line, unless it is a field's name. A marker may look like it.
        if not self.in_table and free.endswith(part) and f":{part}:" not in free:
            left = len(free) - len(part)
        self._free[number] = free[:left] + "\0" * len(part) + free[left + len(part) :]
        return self._offset(number, left), self._offset(number, left + len(part))

    def _offset(self, number: int, column: int) -> int:
        line = self._written[number]
        if "\t" in line:
            column = bisect_left(range(len(line)), column, key=lambda size: len(line[:size].expandtabs()))
        return self._starts[number] + column
