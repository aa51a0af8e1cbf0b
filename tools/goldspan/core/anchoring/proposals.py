"""Where a quote most likely stands now. Similarity proposes a place; it never passes one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple, Self

from rapidfuzz.distance import Indel, Levenshtein

from goldspan.core.anchoring.alignment import alignments
from goldspan.core.anchoring.matches import fit, lookalikes
from goldspan.core.anchoring.page import ROW, Page
from goldspan.core.anchoring.skeleton import letters_of
from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import occurrences
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Context, Span
from goldspan.core.text.meaning import meaning
from goldspan.core.text.normalize import same_wording, token_spans
from goldspan.core.text.sentences import sentence_spans, wrapped_sentence_spans

_SIDE_LETTERS = 100
_LONGEST_TOKEN = 30
_SENTENCE_REACH = 500
_REPEATS_TRIED = 2000
_REPEATS_KEPT = 5
_SNAPS_KEPT = 2
# Shorter than this (in bytes), the same words alone say nothing about the place.
_TELLING_QUOTE = 24
# What stands between symbols, or inside an emoji.
_JOINERS = " \u200d\ufe0f"
_NUMBERS = re.compile(r"\([^()]*\)")
_ENDS_SENTENCE = re.compile(r"""[.!?。！？:：]["'”’)）*_\s]*$""")


class Proposal(NamedTuple):
    """A place, and how alike it is to the pinned one. Similarities run from 0 to 1."""

    place: Place
    found: Range
    """The place as a range of the page."""
    same_words: bool
    words: float
    sides: tuple[float, float]
    headings: float
    same_title: bool
    """Whether the first heading is the same, numbers such as a year aside."""
    same_section: bool
    """Likewise for the headings below it."""
    score: float

    @property
    def framed(self) -> bool:
        """Whether the text on its sides is much like the pinned one."""
        return min(self.sides) >= 0.8 or (max(self.sides) >= 0.8 and self.words >= 0.7)

    @property
    def is_variant(self) -> bool:
        """Whether this is the same passage of another edition: in the same section, little else differs."""
        return self.same_section and (self.framed or (self.same_title and self.words >= 0.7))


class _Letters(NamedTuple):
    """The skeleton of a pinned passage, for sifting places before they are rated in full."""

    before: str
    words: str
    after: str

    @classmethod
    def of(cls, page: Page, span: Span, context: Context) -> Self:
        before, after = (
            page.letters(context.before)[-_SIDE_LETTERS:],
            page.letters(context.after)[:_SIDE_LETTERS],
        )
        return cls(before, page.letters("\n" + span.words), after)

    def misfit(self, letters: str, first: int, last: int) -> int:
        behind, ahead = (
            letters[max(0, first - len(self.before)) : first],
            letters[last : last + len(self.after)],
        )
        return sum(map(Indel.distance, self, (behind, letters[first:last], ahead)))


def proposals(page: Page, span: Span, context: Context) -> list[Proposal]:
    """Plausible places that do not overlap, best first."""
    passage = _Letters.of(page, span, context)
    ranges: set[Range] = set()
    for rough in set(_rough(page, span, context, passage)):
        snapped = list(_snapped(page, span, context, *rough))
        snapped.sort(key=lambda one: passage.misfit(page.skeleton.letters, *map(page.skeleton.index, one)))
        ranges.update(snapped[:_SNAPS_KEPT])
    if row := next((label for label in context.labels if label.startswith(ROW)), None):
        ranges.update(page.cells_of_row(row))
    rated = [one for found in ranges if _plausible(one := _rate(page, span, context, *found), span)]
    # Where the very words stand, a wider span over them is no edit of them, however well its sides fit.
    verbatim = [one.place for one in rated if one.same_words]
    rated = [one for one in rated if one.same_words or not any(one.place.overlap(v) for v in verbatim)]
    rated.sort(key=lambda one: (-one.score, abs(one.place.start_char - (span.start_char or 0)), one.place))
    distinct: list[Proposal] = []
    for one in rated:
        if not any(one.place.overlap(kept.place) for kept in distinct):
            distinct.append(one)
    return distinct


def has_variant(page: Page, span: Span, context: Context) -> bool:
    """Whether the best place is the same passage under another title. Most pages lack even its section."""
    section = _title_and_section("/".join(page.chain(context.headings)))[1]
    chains = page.all_chains
    if chains and all(_title_and_section("/".join(chain))[1] != section for chain in chains):
        return False
    return any(best.is_variant and not best.same_title for best in proposals(page, span, context)[:1])


@lru_cache(1024)
def _title_and_section(path: str) -> tuple[str, str]:
    title, _, section = _NUMBERS.sub("", path).partition("/")
    return title, section


def _plausible(proposal: Proposal, span: Span) -> bool:
    # Unrelated texts of one language come out at 0.25 or less.
    if len(span.words.encode()) >= _TELLING_QUOTE and proposal.words >= 0.45:
        return True
    if proposal.same_words:
        return max(proposal.sides) >= 0.5 or proposal.headings == 1
    return min(proposal.sides) >= 0.6 or (max(proposal.sides) >= 0.8 and proposal.words >= 0.35)


def _rough(page: Page, span: Span, context: Context, passage: _Letters) -> Iterator[Range]:
    """Ranges of the skeleton: repeats of the words, the gap in the old context, and best alignments."""
    skeleton, letters = page.skeleton, page.skeleton.letters
    before, words, after = passage
    repeats = ((at, at + len(words)) for at in islice(occurrences(letters, words), _REPEATS_TRIED))
    yield from sorted(repeats, key=lambda one: passage.misfit(letters, *one))[:_REPEATS_KEPT]
    for start, end in lookalikes(page, span.words, context):
        yield skeleton.index(start), skeleton.index(end)
    for left, right in dict.fromkeys([(before, after), ("", "")]) if words else []:
        yield from alignments(letters, left, words, right)


def _snapped(page: Page, span: Span, context: Context, first: int, last: int) -> Iterator[Range]:
    """Spans for a range of the skeleton: whole sentences if the quote was, else whole words."""
    text = page.text
    start, end = page.skeleton.span(first, last)
    whole_start, whole_end = _token_at(text, start)[0], _token_at(text, end - 1)[1]
    alike = page.skeleton.letters[first:last] == page.letters("\n" + span.words)
    same = fit(page, first, last, span.words) if alike else None
    if same and same[0] <= whole_start and whole_end <= same[1]:
        yield same
        return
    whole_start, whole_end = _with_edges(page, span.words, (first, last), (whole_start, whole_end))
    base = max(0, start - _SENTENCE_REACH)
    sentences, wrapped = (
        [s for s in split(text, base, end + _SENTENCE_REACH) if s[0] < end and s[1] > start]
        for split in (sentence_spans, wrapped_sentence_spans)
    )
    opens = not context.before.strip() or _ENDS_SENTENCE.search(context.before)
    starts = [a for a, _ in sentences[:3] if opens and (a > base or not base)] or [whole_start]
    closes = _ENDS_SENTENCE.search(span.words)
    last_ones = dict.fromkeys(b for _, b in (*sentences[-3:], *wrapped[-1:]))
    ends = [b for b in last_ones if closes and b < end + _SENTENCE_REACH] or [whole_end]
    yield from ((a, b) for a in starts for b in ends if a < b)


def _with_edges(page: Page, quote: str, letters: Range, found: Range) -> Range:
    """Widens a span over such signs as the quote had before its first letter and after its last."""
    own = page.skeleton_of(quote)
    if not own.letters:
        return found
    (lead, tail), (floor, ceiling) = own.span(0, len(own.letters)), page.skeleton.reach(*letters)
    start, end = found
    return (
        start - _edge_length(quote[:lead], page.text[floor:start][::-1]),
        end + _edge_length(quote[tail:], page.text[end:ceiling]),
    )


def _edge_length(edge: str, beside: str) -> int:
    """How much of the text beside some words is their edge. One symbol may have given way to another."""
    had_symbol = bool(meaning(edge))
    kept = takewhile(
        lambda char: char in edge or (had_symbol and (meaning(char) or char in _JOINERS)), beside
    )
    return len("".join(kept).rstrip())


def _token_at(text: str, offset: int) -> Range:
    base = max(0, offset - _LONGEST_TOKEN)
    tokens = ((base + a, base + b) for a, b in token_spans(text[base : offset + _LONGEST_TOKEN]))
    return next((token for token in tokens if token[0] <= offset < token[1]), (offset, offset + 1))


def _header_similarity(old: str, new: str) -> float:
    """Headers that are merely alike name another cell, and only break ties."""
    alike = Levenshtein.normalized_similarity(letters_of(old), letters_of(new))
    return alike if alike == 1 else alike / 2


def _rate(page: Page, span: Span, context: Context, start: int, end: int) -> Proposal:
    text, today = page.text[start:end], page.surroundings(start, end)
    similar = Levenshtein.normalized_similarity
    words = similar(page.letters("\n" + span.words), page.letters("\n" + text))
    sides = (
        similar(page.letters(context.before)[-_SIDE_LETTERS:], page.letters(today.before)[-_SIDE_LETTERS:]),
        similar(page.letters(context.after)[:_SIDE_LETTERS], page.letters(today.after)[:_SIDE_LETTERS]),
    )
    if any(label.startswith(ROW) for label in context.labels):
        # A cell has few neighbours, so its row and column stand in for its two sides.
        row, column = map(_header_similarity, context.labels[-2:], ("", "", *today.labels)[-2:])
        sides = (row * (1 + sides[0]) / 2, column * (1 + sides[1]) / 2)
    old, new = ("/".join(page.chain(side.headings)) for side in (context, today))
    headings = similar(old, new)
    (old_title, old_rest), (title, rest) = _title_and_section(old), _title_and_section(new)
    # The longer the quote, the more its own words tell.
    weight = min(0.6, 0.15 + len(span.words.encode()) / 150)
    score = weight * words + (1 - weight) * (0.4 * sum(sides) + 0.2 * headings)
    same = words > 0.8 and same_wording(span.words, text)
    return Proposal(
        page.place((start, end), span.quote),
        (start, end),
        same,
        words,
        sides,
        headings,
        title == old_title,
        rest == old_rest,
        score,
    )
