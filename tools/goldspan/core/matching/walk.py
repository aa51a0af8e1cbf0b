"""Following a text through a document, letter by letter, from a seed that both have.

The walk may step over words of the text that a reader of the document would not see. It never steps over
words of the document, so a changed word or amount always ends it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from goldspan.core.matching.letters import occurrences
from goldspan.core.matching.seen import SeenLetters
from goldspan.core.matching.sought import Sought

# A link's target may begin like the words after the link, so a step may start this far before a mismatch.
_OVERSHOOT = 12
_SEEDS_TRIED = 3
_MOST_HITS = 500
FORWARD, BACKWARD = 1, -1


class Point(NamedTuple):
    """A position between two letters of the text, and the one in the document that goes with it."""

    own: int
    seen: int


class Trail(NamedTuple):
    """A part of the text that follows the document unbroken."""

    points: tuple[Point, ...]
    """Its two ends, and both sides of each step, in order."""

    @property
    def start(self) -> Point:
        """Where it starts."""
        return self.points[0]

    @property
    def end(self) -> Point:
        """Where it ends."""
        return self.points[-1]

    @property
    def length(self) -> int:
        """How many of the document's letters it holds."""
        return self.end.seen - self.start.seen

    def at(self, seen: int) -> Point:
        """Returns the point at one of the document's letters."""
        base = self.points[bisect_right(self.points, seen, key=lambda point: point.seen) - 1]
        return Point(base.own + seen - base.seen, seen)


class Walk:
    """One text in one document."""

    def __init__(self, sought: Sought, seen: SeenLetters) -> None:
        self._sought, self._seen = sought, seen
        spare = [pair for pair in sought.markup + sought.lines_among(seen.furniture) if pair[0] < pair[1]]
        self._spare = {FORWARD: dict(spare), BACKWARD: {last: first for first, last in spare}}

    def whole(self) -> list[Trail]:
        """Finds every trail that holds the whole text."""
        own, seen = self._sought.letters, self._seen.letters
        for first, last in chain([(0, len(own))], self._seeds()):
            trails = (self._through(Point(first, at)) for at in occurrences(seen, own[first:last]))
            if found := [one for one in trails if one.length and one.end.own - one.start.own == len(own)]:
                return found
        return []

    def parts(self) -> list[list[Trail]]:
        """Finds the longest trails along the text, each with the others that hold the very same part."""
        own, seed = self._sought.letters, self._sought.seed
        found: list[list[Trail]] = []
        first = 0
        while first + seed <= len(own):
            hits = islice(occurrences(self._seen.letters, own[first : first + seed]), _MOST_HITS)
            if not (trails := [self._through(Point(first, at)) for at in hits]):
                first += seed // 4 + 1
                continue
            best = max(trails, key=lambda one: one.end.own - one.start.own)
            while found and found[-1][0].start.own >= best.start.own:
                found.pop()
            found.append([t for t in trails if (t.start.own, t.end.own) == (best.start.own, best.end.own)])
            first = max(best.end.own - seed + 1, first + 1)
        return found

    def _seeds(self) -> Iterator[tuple[int, int]]:
        """The rarest pieces that the document has. A short text may have markup in each, so then words."""
        own, seed, seen = self._sought.letters, self._sought.seed, self._seen.letters
        pieces = [(at, at + seed) for at in range(0, len(own) - seed + 1, max(seed, len(own) // 16))]
        for ranges in (pieces, pairwise(self._sought.word_edges) if len(own) < 20 * seed else ()):
            counted = sorted((seen.count(own[first:last]), first, last) for first, last in ranges)
            yield from [(first, last) for count, first, last in counted if count][:_SEEDS_TRIED]

    def _through(self, point: Point) -> Trail:
        return Trail((*self._follow(point, BACKWARD)[::-1], *self._follow(point, FORWARD)))

    def _follow(self, point: Point, way: int) -> list[Point]:
        points: list[Point] = []
        while True:
            shared = self._shared(point, way)
            stop = Point(point.own + way * shared, point.seen + way * shared)
            if stop.own == (len(self._sought) if way == FORWARD else 0):
                short = way if shared and self._sought.ends_early(stop.own, self._seen, stop.seen) else 0
                return [*points, Point(stop.own - short, stop.seen - short)]
            steps = self._steps(stop, min(shared, _OVERSHOOT), way)
            reach = {step: way * step[1].own + self._shared(step[1], way) for step in steps}
            if not reach or reach[best := max(reach, key=reach.__getitem__)] <= way * stop.own:
                return [*points, stop]
            points += best
            point = best[1]

    def _steps(self, stop: Point, slack: int, way: int) -> Iterator[tuple[Point, Point]]:
        """The ways to step over some of the text at or just before a mismatch, each with where it lands."""
        edges, (low, high) = self._sought.word_edges, sorted((stop.own, stop.own - way * slack))
        for number in range(bisect_left(edges, low), bisect_right(edges, high)):
            here = Point(edges[number], stop.seen + edges[number] - stop.own)
            if here.own in self._spare[way]:
                yield here, Point(self._spare[way][here.own], here.seen)
            for own in self._past_hidden(number, here.seen, way):
                # A text that ends in struck words says what the document no longer does.
                if self._shared(Point(own, here.seen), way) or not self._seen.is_struck(here.seen):
                    yield here, Point(own, here.seen)

    def _past_hidden(self, number: int, seen: int, way: int) -> Iterator[int]:
        edges, hidden = self._sought.word_edges, self._seen.hidden(seen)
        while hidden and 0 <= (number := number + way) < len(edges):
            word = self._sought.word(*sorted((edges[number - way], edges[number])))
            # A chunk may have been cut in the middle of a link's target.
            is_cut = number in (0, len(edges) - 1) and not word.isdecimal()
            if word not in hidden and not (is_cut and any(_is_part(word, one, way) for one in hidden)):
                return
            yield edges[number]

    def _shared(self, point: Point, way: int) -> int:
        """Counts the letters that are equal from a point on, in strides that grow and then shrink."""
        own, seen = self._sought.letters, self._seen.letters
        most = min(len(own) - point.own, len(seen) - point.seen) if way == FORWARD else min(point)
        done, stride = 0, 1
        while stride := min(stride, most - done):
            shift = done if way == FORWARD else -done - stride
            if seen.startswith(own[point.own + shift : point.own + shift + stride], point.seen + shift):
                done, stride = done + stride, stride * 2
            else:
                most, stride = done + stride - 1, stride // 2
        return done


def _is_part(word: str, whole: str, way: int) -> bool:
    return whole.startswith(word) if way == FORWARD else whole.endswith(word)
