"""Where a quote most likely stands now. Similarity proposes a place; it never passes one."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein

from goldspan.anchoring.context import label_gists, surroundings
from goldspan.anchoring.labels import ROW, cells_of_row
from goldspan.anchoring.matches import Range, fit, lookalikes
from goldspan.anchoring.page import Page, chain
from goldspan.anchoring.skeleton import bare, occurrences
from goldspan.model.chunk import Place
from goldspan.model.evidence import Context, Span
from goldspan.text.normalize import same_wording, token_spans
from goldspan.text.sentences import sentence_spans

_SIDE_LETTERS = 100
# Alignment costs the product of both lengths, so a longer passage is aligned by its two ends.
_LONGEST_NEEDLE = 400
_SEARCH_RADIUS = 500_000
_SENTENCE_REACH = 500
_REPEATS_KEPT = 5
# Shorter than this (in bytes), the same words alone say nothing about the place.
_TELLING_QUOTE = 24
_ENDS_SENTENCE = re.compile(r"""[.!?。！？:：]["'”’)）*_\s]*$""")


class Proposal(NamedTuple):
    """A place, and how alike it is to the pinned one. Similarities run from 0 to 1."""

    place: Place
    text: str
    same_words: bool
    words: float
    sides: tuple[float, float]
    headings: float
    score: float


def proposals(page: Page, span: Span, context: Context) -> list[Proposal]:
    """Plausible places that do not overlap, best first."""
    ranges = {
        snapped for rough in _rough(page, span, context) for snapped in _snapped(page, span, context, *rough)
    }
    if row := next((label for label in context.labels if label.startswith(ROW)), None):
        ranges.update(cells_of_row(page.text, row))
    rated = (_rate(page, span, context, *found) for found in ranges)
    distinct: list[Proposal] = []
    for one in sorted(
        rated, key=lambda p: (-p.score, abs(p.place.start_char - (span.start_char or 0)), p.place)
    ):
        if _plausible(one, span) and not any(_overlap(one.place, kept.place) for kept in distinct):
            distinct.append(one)
    return distinct


def _plausible(proposal: Proposal, span: Span) -> bool:
    # Unrelated texts of one language come out at 0.25 or less.
    if len(span.quote.encode()) >= _TELLING_QUOTE and proposal.words >= 0.45:
        return True
    if proposal.same_words:
        return max(proposal.sides) >= 0.5 or proposal.headings == 1
    return min(proposal.sides) >= 0.6 or (max(proposal.sides) >= 0.8 and proposal.words >= 0.35)


def _overlap(one: Place, other: Place) -> bool:
    return one.start_char < other.end_char and other.start_char < one.end_char


def _rough(page: Page, span: Span, context: Context) -> Iterator[Range]:
    """Ranges of the skeleton: repeats of the words, the gap in the old context, and best alignments."""
    skeleton, words = page.skeleton, bare("\n" + span.quote)
    letters = skeleton.letters
    before, after = bare(context.before)[-_SIDE_LETTERS:], bare(context.after)[:_SIDE_LETTERS]

    def misfit(at: int) -> int:
        behind, ahead = (
            letters[max(0, at - len(before)) : at],
            letters[at + len(words) : at + len(words) + len(after)],
        )
        return Indel.distance(before, behind) + Indel.distance(after, ahead)

    for at in sorted(islice(occurrences(letters, words), 2000), key=misfit)[:_REPEATS_KEPT]:
        yield at, at + len(words)
    for start, end in lookalikes(page, span.quote, context):
        yield skeleton.index(start), skeleton.index(end)
    base = max(0, min(skeleton.index(span.start_char or 0), len(letters) - _SEARCH_RADIUS) - _SEARCH_RADIUS)
    near = letters[base : base + 2 * _SEARCH_RADIUS + len(words)]
    for left, right in dict.fromkeys([(before, after), ("", "")]) if words and near else []:
        if len(words) <= _LONGEST_NEEDLE:
            first, last = _project(near, left, words, right)
        else:
            first = _project(near, left, words[:_SIDE_LETTERS], "")[0]
            ahead = near[first : first + 2 * len(words)]
            last = first + _project(ahead, "", words[-_SIDE_LETTERS:], right)[1] if ahead else first
        if first < last:
            yield base + first, base + last


def _project(letters: str, before: str, words: str, after: str) -> Range:
    """Aligns the words with their context, and reads off where the words fall."""
    needle = before + words + after
    found = fuzz.partial_ratio_alignment(needle, letters)
    if found is None:
        return 0, 0
    slack = len(needle) // 3 + 8
    base = max(0, found.dest_start - slack)
    window = letters[base : found.dest_end + slack]
    # Runs of one or two letters match by chance in an alphabet, but not among Han characters.
    blocks = Indel.opcodes(needle, window).as_matching_blocks()
    runs = [run for run in blocks if len(needle[run.a : run.a + run.size].encode()) >= 4]
    start, end = len(before), len(before) + len(words)
    behind = [run.b + min(run.size, start - run.a) for run in runs if run.a < start]
    ahead = [run.b + max(0, end - run.a) for run in runs if run.a + run.size > end]
    inside = [run for run in runs if run.a < end and run.a + run.size > start]
    first = behind[-1] if behind else inside[0].b - (inside[0].a - start) if inside else None
    last = ahead[0] if ahead else inside[-1].b + (end - inside[-1].a) if inside else None
    if first is None:
        first = (last or 0) - len(words)
    return base + max(0, first), base + min(len(window), first + len(words) if last is None else last)


def _snapped(page: Page, span: Span, context: Context, first: int, last: int) -> Iterator[Range]:
    """Spans for a range of the skeleton: whole sentences if the quote was, else whole words."""
    if first >= last:
        return
    text = page.text
    start, end = page.skeleton.span(first, last)
    base = max(0, start - _SENTENCE_REACH)
    tokens = [(base + a, base + b) for a, b in token_spans(text[base : end + _SENTENCE_REACH])]
    whole_start = next((a for a, b in tokens if b > start), start)
    whole_end = next((b for a, b in reversed(tokens) if a < end), end)
    same = fit(page, first, last, span.quote)
    if same and same[0] <= whole_start and whole_end <= same[1]:
        yield same
        return
    sentences = [s for s in sentence_spans(text, base, end + _SENTENCE_REACH) if s[0] < end and s[1] > start]
    opens = not context.before.strip() or _ENDS_SENTENCE.search(context.before)
    starts = [a for a, _ in sentences[:3] if opens and (a > base or not base)] or [whole_start]
    closes = _ENDS_SENTENCE.search(span.quote)
    ends = [b for _, b in sentences[-3:] if closes and b < end + _SENTENCE_REACH] or [whole_end]
    yield from ((a, b) for a in starts for b in ends if a < b)


def _rate(page: Page, span: Span, context: Context, start: int, end: int) -> Proposal:
    text, today = page.text[start:end], surroundings(page, start, end)
    similar = Levenshtein.normalized_similarity
    words = similar(bare("\n" + span.quote), bare("\n" + text))
    sides = (
        similar(bare(context.before)[-_SIDE_LETTERS:], bare(today.before)[-_SIDE_LETTERS:]),
        similar(bare(context.after)[:_SIDE_LETTERS], bare(today.after)[:_SIDE_LETTERS]),
    )
    if any(label.startswith(ROW) for label in context.labels):
        # A cell has few neighbours, so its row and column stand in for its two sides.
        row, column = (["", "", *label_gists(today.labels)])[-2:]
        old_row, old_column = label_gists(context.labels)[-2:]
        sides = (float(row == old_row) * (1 + sides[0]) / 2, float(column == old_column) * (1 + sides[1]) / 2)
    headings = similar("/".join(chain(context.headings)), "/".join(chain(today.headings)))
    # The longer the quote, the more its own words tell.
    weight = min(0.6, 0.15 + len(span.quote.encode()) / 150)
    score = weight * words + (1 - weight) * (0.4 * sum(sides) + 0.2 * headings)
    same = words > 0.5 and same_wording(span.quote, text)
    return Proposal(Place(page.doc_id, start, end), text, same, words, sides, headings, score)
