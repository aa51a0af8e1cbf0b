"""How much of an item's evidence some passages hold. Only offsets count, so any chunking can be scored.

An item's evidence is a list of entries. All are needed, and any one span of an entry is enough. A span is
held to the extent that the retrieved passages together cover it. A coarse span is held wholly or not at
all. Recall is the mean of the entries' shares. For nDCG and MAP, each passage gains only what it adds to
the passages ranked before it.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import GOOD_PART
from goldspan.core.model.run import Retrieved
from goldspan.features.evaluate.rules.ranking import discounted

_FULL_STOPS = (".", "。")


@dataclass(frozen=True)
class GoldSpan:
    """One span that serves an evidence entry."""

    place: Place
    text: str
    coarse: bool = False
    in_chunks: bool = True
    whole_document: bool = False
    """The label names only the document, so any passage of it is enough."""

    def touched_by(self, passage: Place) -> bool:
        """Whether the passage holds any of the span's text, white space aside."""
        if not (shared := self.place.overlap(passage)):
            return False
        first = max(passage.start_char - self.place.start_char, 0)
        return not self.text[first : first + shared].isspace()

    def missing(self, passages: Sequence[Place]) -> list[Place]:
        """Finds the stretches that the passages leave out. White space between chunks does not count."""
        doc_id, start, end = self.place
        near = sorted(passage for passage in passages if self.touched_by(passage))
        if self.whole_document:
            return [] if near else [self.place]
        gaps, position = [], start
        for _, first, last in [*near, (doc_id, end, end)]:
            left_out = self.text[position - start : max(first - start, 0)].strip()
            # Some splitters drop the full stop at which they cut.
            if left_out and not (near and left_out in _FULL_STOPS):
                gaps.append(Place(doc_id, position, first))
            position = max(position, last)
        if not self.coarse:
            return gaps
        mostly_inside = any(self.place.overlap(one) >= GOOD_PART * one.length for one in near)
        return [] if mostly_inside or Place.covered(gaps) <= (1 - GOOD_PART) * (end - start) else [self.place]

    def share(self, passages: Sequence[Place]) -> float:
        """Returns how much of the span the passages hold, from 0 to 1."""
        return 1 - Place.covered(self.missing(passages)) / self.place.length


Entries = Sequence[Sequence[GoldSpan]]
"""Every entry is needed, and any one of its spans serves."""


def shares(entries: Entries, passages: Sequence[Place]) -> list[float]:
    """For each entry, how much of its best-served span the passages hold."""
    return [max(gold.share(passages) for gold in entry) for entry in entries]


def is_relevant(entries: Entries, *stretches: Place) -> bool:
    """Whether a passage, given as its stretches, holds some part of the evidence."""
    spans = (gold for entry in entries for gold in entry)
    return any(gold.touched_by(one) and gold.share([one]) > 0 for gold in spans for one in stretches)


def retrieval_metrics(
    entries: Entries, retrieved: Sequence[Retrieved], cutoffs: Sequence[int]
) -> dict[str, float]:
    """Scores a ranking against the evidence, at each cutoff.

    The values equal trec_eval's where each entry lies in one passage of its own.
    """
    touching = _touching(entries, retrieved)
    ranks, so_far = list(touching.values()), list(accumulate(touching, initial=tuple[Place, ...]()))
    held = [shares(entries, places) for places in so_far]
    # A passage gains what it adds to those before it, so overlaps and alternatives earn nothing twice.
    added = {rank: sum(held[at + 1]) - sum(held[at]) for at, rank in enumerate(ranks)}
    added = {rank: gain for rank, gain in added.items() if gain > 0}
    relevant = [rank for own, rank in touching.items() if rank in added or is_relevant(entries, *own)]
    gains = [*added.values(), *(1 - share for share in held[-1] if share < 1)]
    gain, ideal = discounted(list(added), gains[: len(added)]), discounted(range(1, len(gains) + 1), gains)
    metrics: dict[str, float] = {}
    for k in cutoffs:
        within, found = bisect_right(ranks, k), bisect_right(relevant, k)
        size = sum(passage.characters for passage in retrieved[:k])
        at_rank = {
            "recall": sum(held[within]) / len(entries),
            "precision": found / k,
            "hit_rate": float(found > 0),
            "ndcg": gain[bisect_right(list(added), k)] / ideal[min(k, len(gains))],
            "all_evidence": float(min(held[within]) == 1),
        }
        if not entries[0][0].whole_document:
            at_rank |= _character_metrics(entries, so_far[within], size)
        metrics |= {f"{name}@{k}": value for name, value in at_rank.items()}
    metrics["mrr"] = 1 / relevant[0] if relevant else 0.0
    metrics["map"] = sum(added[rank] * found / rank for found, rank in zip(count(1), added)) / len(entries)
    return metrics


def credited(entries: Entries, retrieved: Sequence[Retrieved]) -> Sequence[Retrieved]:
    """Where a label is a whole document, a passage that names it counts even if its text has no place."""
    whole = {gold.place.doc_id: gold.place for entry in entries for gold in entry if gold.whole_document}
    if not whole:
        return retrieved
    return [
        Retrieved.at(whole[one.doc_id]) if one.doc_id in whole and not one.places else one
        for one in retrieved
    ]


def _touching(entries: Entries, retrieved: Sequence[Retrieved]) -> dict[tuple[Place, ...], int]:
    """The rank at which each passage that overlaps the evidence first stands."""
    spans = [gold for entry in entries for gold in entry]
    documents = {gold.place.doc_id for gold in spans}
    ranks: dict[tuple[Place, ...], int] = {}
    for rank, passage in enumerate(retrieved, 1):
        is_near = passage.more or passage.doc_id in documents
        if is_near and any(gold.touched_by(place) for place in passage.places for gold in spans):
            ranks.setdefault(passage.places, rank)
    return ranks


def _character_metrics(entries: Entries, passages: Sequence[Place], size: int) -> dict[str, float]:
    """`size` counts a character each time that it was retrieved, as the generator's context does."""
    if not passages:
        return {"char_recall": 0.0, "char_precision": 0.0, "char_iou": 0.0}
    chosen = [max(entry, key=lambda gold: gold.share(passages)) for entry in entries]
    missing = Place.covered(gap for gold in chosen for gap in gold.missing(passages))
    every = [gold.place for entry in entries for gold in entry]
    useful = Place.covered(every) + Place.covered(passages) - Place.covered([*every, *passages])
    size = max(size, useful)
    return {
        "char_recall": 1 - missing / Place.covered(gold.place for gold in chosen),
        "char_precision": useful / size,
        "char_iou": useful / (size + missing),
    }
