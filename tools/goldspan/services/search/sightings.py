"""Searching the corpus for what bears on items: sentences that their baselines lack, and near-copies.

What a document gives for an item depends on no other document. So the results are cached for each shard, and
after an edit only one shard is searched, with exactly the result of a cold search.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter

from goldspan.core.model.baseline import Baseline
from goldspan.core.model.progress import Progress
from goldspan.core.model.record import digest_of
from goldspan.core.new_text.copies import NearCopy, Probe, near_copy, rows_like, statements
from goldspan.core.new_text.leads import Matcher, Unknown
from goldspan.core.new_text.postings import WordIndex
from goldspan.services.repository.files import write_atomically
from goldspan.services.search.corpus_words import CorpusWords, WordShard

_LEADS_IN_A_DOCUMENT = 10
_MOST_CACHED_WATCHES = 20_000


@dataclass(frozen=True)
class Watch:
    """What to look for on behalf of one item."""

    baseline: Baseline | None
    """Without one, only near-copies are looked for."""
    probes: tuple[Probe, ...]
    asked: frozenset[str]
    """The question's words."""

    @cached_property
    def key(self) -> str:
        """A digest of all that the sightings depend on."""
        scoring = self.baseline and self.baseline.model_dump(include={"words", "length", "bar", "known"})
        return digest_of([scoring, self.probes, sorted(self.asked)])[:16]

    @cached_property
    def matcher(self) -> Matcher | None:
        """The scorer of the baseline."""
        return Matcher(self.baseline, (probe.words for probe in self.probes)) if self.baseline else None


class Sightings(NamedTuple):
    """What a watch found, whoever may read it."""

    unknown: list[tuple[str, Unknown]]
    """Each with its document."""
    copies: list[tuple[int, NearCopy]]
    """Each with the number of its probe."""


def sightings(words: CorpusWords, watches: Sequence[Watch], progress: Progress) -> list[Sightings]:
    """Searches the whole corpus for each watch."""
    distinct = {watch.key: watch for watch in watches}
    found = {key: Sightings([], []) for key in distinct}
    for done, shard in enumerate(words.shards if watches else (), 1):
        for key, stored in _in_shard(words, shard, distinct).items():
            if stored and key in found:
                more = _stored().validate_python(stored)
                found[key].unknown.extend(more.unknown)
                found[key].copies.extend(more.copies)
        progress("Looking for new text", done, len(words.shards))
    return [found[watch.key] for watch in watches]


def _in_shard(words: CorpusWords, shard: WordShard, watches: dict[str, Watch]) -> dict[str, Any]:
    path = words.cached(shard, "json")
    stored: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
    if not (missing := watches.keys() - stored.keys()):
        return stored
    if len(stored) > _MOST_CACHED_WATCHES:
        stored = {key: stored[key] for key in stored.keys() & watches.keys()}
    index = words.index(shard)
    for key in missing:
        search = words, shard, index, watches[key]
        found = Sightings(list(_unknown(*search)), list(_copies(*search)))
        stored[key] = _stored().dump_python(found, mode="json") if any(found) else 0
    write_atomically(path, json.dumps(stored))
    return stored


def _unknown(
    words: CorpusWords, shard: WordShard, index: WordIndex, watch: Watch
) -> Iterator[tuple[str, Unknown]]:
    if (matcher := watch.matcher) is None:
        return
    scores, counts = matcher.scores(index.stretches), Counter[str]()
    rows = np.flatnonzero(scores >= matcher.baseline.bar)
    for number, start, _, _ in index.stretches.places[rows[np.argsort(-scores[rows], stable=True)]].tolist():
        if counts[doc_id := shard.doc_ids[number]] < _LEADS_IN_A_DOCUMENT:
            prose = words.prose(doc_id)
            found = matcher.unknown(prose, prose.stretch_from(start))
            if found and found.score >= matcher.baseline.bar:
                counts[doc_id] += 1
                yield doc_id, found


def _copies(
    words: CorpusWords, shard: WordShard, index: WordIndex, watch: Watch
) -> Iterator[tuple[int, NearCopy]]:
    for position, probe in enumerate(watch.probes):
        for number, start, end, _ in index.sentences.places[rows_like(probe, index.sentences)].tolist():
            prose = words.prose(doc_id := shard.doc_ids[number])
            for other in statements(prose, start, end):
                if copy := near_copy(probe, other, watch.asked, doc_id, prose.title):
                    yield position, copy


@cache
def _stored() -> TypeAdapter[Sightings]:
    return TypeAdapter(Sightings)
