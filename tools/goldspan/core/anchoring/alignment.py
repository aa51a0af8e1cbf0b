"""Approximate alignment of a passage inside a skeleton."""

from collections import Counter
from itertools import islice

from rapidfuzz.distance import Indel

from goldspan.core.documents.model import Range
from goldspan.core.matching.letters import occurrences

# Alignment costs the product of both lengths, so a longer passage is aligned by its two ends.
_LONGEST = 400
_END_LETTERS = 100
# About two English words, or three Han characters.
_SEED_BYTES = 9
_SEED_HITS = 12
_WINDOWS = 2


def alignments(letters: str, before: str, words: str, after: str) -> list[Range]:
    """Where `words` fall in the windows that share most with them and their context."""
    if len(words) <= _LONGEST:
        found = (
            _project(letters, at, before, words, after) for at in _windows(letters, before + words + after)
        )
        return [(first, last) for first, last in found if first < last]
    ranges = []
    for first, _ in alignments(letters, before, words[:_END_LETTERS], ""):
        ahead = letters[first : first + 2 * len(words)]
        ends = [last for _, last in alignments(ahead, "", words[-_END_LETTERS:], after)]
        ranges.append((first, first + (ends[0] if ends else min(len(words), len(ahead)))))
    return ranges


def _windows(letters: str, needle: str) -> list[int]:
    """Likely starts of the needle: short pieces of it vote, each for where it would put the whole."""
    votes: Counter[int] = Counter()
    step, at = len(needle) // 4 + 8, 0
    while at < len(needle):
        seed = needle[at : at + _SEED_BYTES].encode()[:_SEED_BYTES].decode(errors="ignore")
        hits = list(islice(occurrences(letters, seed), _SEED_HITS))
        for hit in hits:
            # Also for the next step, so that pieces on both sides of a step's edge meet.
            for cell in ((hit - at) // step, (hit - at) // step + 1):
                votes[cell] += _SEED_HITS // len(hits)
        at += len(seed)
    cells: list[int] = []
    for cell, count in votes.most_common(4 * _WINDOWS):
        if 3 * count >= votes[cells[0] if cells else cell] and all(abs(cell - kept) > 1 for kept in cells):
            cells.append(cell)
    return [cell * step for cell in cells[:_WINDOWS]]


def _project(letters: str, near: int, before: str, words: str, after: str) -> Range:
    """Aligns the words with their context, and reads off where the words fall."""
    needle = before + words + after
    slack = len(needle) // 2 + 16
    base = max(0, near - slack)
    window = letters[base : max(0, near + len(needle) + slack)]
    blocks = Indel.opcodes(needle, window).as_matching_blocks()
    # Runs of a few letters match by chance in an alphabet, but two Han characters seldom do.
    runs = [run for run in blocks if len(needle[run.a : run.a + run.size].encode()) >= 5]
    start, end = len(before), len(before) + len(words)
    behind = [run.b + min(run.size, start - run.a) for run in runs if run.a < start]
    ahead = [run.b + max(0, end - run.a) for run in runs if run.a + run.size > end]
    inside = [run for run in runs if run.a < end and run.a + run.size > start]
    first = behind[-1] if behind else inside[0].b - (inside[0].a - start) if inside else None
    last = ahead[0] if ahead else inside[-1].b + (end - inside[-1].a) if inside else None
    if first is None:
        first = (last or 0) - len(words)
    return base + max(0, first), base + min(len(window), first + len(words) if last is None else last)
