"""The order in which lines are read: page after page, and column after column."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from goldspan.core.documents.readers.pdf.joining import ends_sentence
from goldspan.core.documents.readers.pdf.lines import line_of, with_label_joined
from goldspan.core.documents.readers.pdf.shapes import Phrase, PrintedLine

# A column of prose has this many lines, is this many font sizes wide, and mostly fills that width.
_LEAST_LINES = 4
_LEAST_WIDTH = 10
_FILLED = 0.75
_GUTTERS_TRIED = 4
_DEEPEST_SPLIT = 4


def in_reading_order(pages: list[list[PrintedLine]]) -> list[PrintedLine]:
    """Lists all lines, each with its frame and that frame's margin."""
    ordered = []
    alike: defaultdict[tuple[int, int], list[PrintedLine]] = defaultdict(list)
    frames = (frame for lines in pages for frame in _frames(lines, 0, 0) if frame[0])
    for number, (lines, shift, depth) in enumerate(frames):
        for line in map(with_label_joined, lines):
            line.frame, line.shift = number, shift
            for phrase in line.phrases:
                phrase.move(-shift)
            ordered.append(line)
            alike[round(line.sheet.height), depth].append(line)
    for lines in alike.values():
        # Not the longest line: code and addresses stick out.
        margin = sorted(line.right for line in lines)[len(lines) * 19 // 20]
        for line in lines:
            line.margin = margin
    return ordered


def _frames(
    lines: list[PrintedLine], shift: float, depth: int
) -> Iterator[tuple[list[PrintedLine], float, int]]:
    """Cuts lines into frames, each with its distance from the first column and how often it was split."""
    for gutter in _gutters(lines) if depth < _DEEPEST_SPLIT else ():
        bands = list(_bands(lines, gutter))
        split = [_columns(band, gutter) if clear else None for clear, band in bands]
        if not any(split):
            continue
        rest: list[PrintedLine] = []
        for (_, band), columns in zip(bands, split, strict=True):
            if columns:
                yield rest, shift, depth
                rest, (left, right) = [], columns
                distance = min(line.left for line in right) - min(line.left for line in left)
                yield from _frames(left, shift, depth + 1)
                yield from _frames(right, shift + distance, depth + 1)
            else:
                rest += band
        yield rest, shift, depth
        return
    yield lines, shift, depth


def _gutters(lines: list[PrintedLine]) -> list[float]:
    """The places just before which many phrases start, well to the right of the margin."""
    edge = min((line.left + _LEAST_WIDTH * line.size for line in lines), default=0)
    starts = Counter(round(phrase.left) for line in lines for phrase in line.phrases if phrase.left > edge)
    return sorted(start - 2 for start, _ in starts.most_common(_GUTTERS_TRIED))


def _bands(lines: list[PrintedLine], gutter: float) -> Iterator[tuple[bool, list[PrintedLine]]]:
    """Cuts lines into stretches, and says of each whether it may be columns on both sides of a gutter."""
    for crossed, same in groupby(lines, lambda line: any(p.left < gutter < p.right for p in line.phrases)):
        band = list(same)
        runs = [list(run) for right, run in groupby(_drawn(band), lambda p: p.left >= gutter) if right]
        runs = [run for run in runs if any(phrase.left < gutter + 4 for phrase in run)]
        if crossed or len(runs) != 1:
            yield not crossed, band
            continue
        # Short lines above and below the columns leave the gutter free too.
        first = next(n for n, line in enumerate(band) if not set(runs[0]).isdisjoint(line.phrases))
        last_drawn = runs[0][-1].words[0].order
        end = max(
            n for n, line in enumerate(band, 1) if any(p.words[0].order <= last_drawn for p in line.phrases)
        )
        yield from ((False, band[:first]), (True, band[first:end]), (False, band[end:]))


def _drawn(lines: list[PrintedLine]) -> list[Phrase]:
    return sorted((phrase for line in lines for phrase in line.phrases), key=lambda p: p.words[0].order)


def _columns(band: list[PrintedLine], gutter: float) -> tuple[list[PrintedLine], list[PrintedLine]] | None:
    """The two sides of a gutter, if they are columns and not those of a table."""
    left, right = (
        [
            line_of(phrases, line.sheet)
            for line in band
            if (phrases := [one for one in line.phrases if (one.left >= gutter) == side])
        ]
        for side in (False, True)
    )
    if not right or not _is_prose(left, gutter) or right[0].y > left[-1].y:
        return None
    crossings = sum((one.left < gutter) != (other.left < gutter) for one, other in pairwise(_drawn(band)))
    if crossings <= 2 and len(right) < _LEAST_LINES:
        return (left, right) if right[0].y < left[1].y else None
    wide = max(line.right for line in right) - gutter > _LEAST_WIDTH * right[0].size
    if crossings <= 2:
        return (left, right) if wide else None
    # Some programs draw both columns line by line. So is a table drawn, but its lines do not run on.
    by_line = crossings >= 2 * min(len(left), len(right)) - 2
    return (left, right) if by_line and wide and _runs_on(left) and _runs_on(right) else None


def _is_prose(lines: list[PrintedLine], gutter: float) -> bool:
    if len(lines) < _LEAST_LINES:
        return False
    edge, size = min(line.left for line in lines), median(line.size for line in lines)
    width = max(line.right for line in lines) - edge
    filled = sum(line.phrases[0].right - edge > _FILLED * width for line in lines)
    return width > max(_LEAST_WIDTH * size, (gutter - edge) / 2) and filled > 0.4 * len(lines)


def _runs_on(lines: list[PrintedLine]) -> bool:
    inner = [(a, b) for a, b in pairwise(lines) if not ends_sentence(a.text)]
    return len(lines) > len(inner) + 1 and sum(b.text[0].islower() for _, b in inner) > len(lines) / 3
