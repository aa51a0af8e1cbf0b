"""Which judged passages become evidence, and which questions go to people."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from goldspan.core.chunking.pooling import PooledPassage
from goldspan.core.model.candidates import Candidate
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item
from goldspan.core.model.record import digest_of
from goldspan.features.prelabel.settings import PrelabelSettings

COLD_START = "cold-start"


class SortedPassages(NamedTuple):
    """A question's best passages, and whether people must look at them."""

    candidates: list[Candidate]
    """Best first, and not yet pinned."""
    doubtful: bool

    @property
    def accepted(self) -> list[Span]:
        """The spans that scored high enough to become evidence."""
        return [candidate.span for candidate in self.candidates if candidate.accepted]


def needs_evidence(item: Item) -> bool:
    """Whether the item should have evidence and has none."""
    return not item.evidence and item.status != "retired" and item.expected_behavior in ("answer", "refuse")


def sort_passages(pool: Sequence[PooledPassage], settings: PrelabelSettings) -> SortedPassages:
    """Keeps a pool's best passages, and marks those that become evidence.

    `pool` is in the retrievers' order. A passage with no score is a doubt if it ranks high.
    """
    cold = settings.judge == "cold_start"
    threshold = settings.similarity if cold else settings.threshold
    # A similarity is no probability: every passage on the subject scores high, so only the best counts.
    doubt = math.inf if cold else settings.doubt
    seen = [p for rank, p in enumerate(pool) if p.score is not None or rank < settings.keep]
    seen.sort(key=lambda p: -(min(doubt, threshold) if p.score is None else p.score))
    distinct: dict[object, PooledPassage] = {}
    for passage in seen:
        distinct.setdefault(passage.place, passage)
    best = list(distinct.values())[: settings.keep]
    candidates = [_candidate(p, math.inf if cold and rank else threshold) for rank, p in enumerate(best)]
    others = [candidate.score for candidate in candidates if not candidate.accepted]
    doubtful = len(others) == len(candidates) or any(score is None or score >= doubt for score in others)
    return SortedPassages(candidates, doubtful)


def _candidate(passage: PooledPassage, threshold: float) -> Candidate:
    span = Span(**passage.place._asdict(), quote=passage.text, coarse=passage.coarse)
    score = None if passage.score is None else round(passage.score, 4)
    return Candidate(
        span=span.model_copy(update={"proposed_by": passage.proposed_by}),
        score=score,
        accepted=score is not None and score > threshold,
    )


def spot_checks(labelled: Collection[str], share: float) -> set[str]:
    """Draws the labelled items that people check all the same.

    Drawn by a hash of the id, so the draw is blind to the scores and the same on every machine.
    """
    drawn = sorted(labelled, key=lambda item_id: digest_of(["spot check", item_id]))
    return set(drawn[: math.ceil(round(share * len(drawn), 9))])


def with_evidence(item: Item, spans: Sequence[Span], judge: str) -> Item:
    """Gives the item the judge's passages as evidence.

    Each passage was judged to answer alone, so any one serves, unless the question has several hops.
    """
    entries = [[span] for span in spans] if item.query_type == "multi_hop" else [list(spans)]
    tags = [*item.tags, COLD_START] if judge.startswith(COLD_START) else item.tags
    return item.but(
        evidence=[Evidence.of(*entry) for entry in entries], labelled_by=judge, tags=list(dict.fromkeys(tags))
    )
