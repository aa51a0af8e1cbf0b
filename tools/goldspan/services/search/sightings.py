"""Searching the corpus for what bears on items: sentences that their snapshots lack, and near-copies.

What a document gives for an item depends on no other document. So the results are cached for each shard, and
after an edit only one shard is searched, with exactly the result of a cold search.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, groupby, product, repeat
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter
from xxhash import xxh3_128_hexdigest

from goldspan.core.model.progress import Progress
from goldspan.core.model.record import digest_of
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text.copies import NearCopy, Probe, keeps_most_words, near_copy, said_at, statements
from goldspan.core.new_text.leads import Matcher, Unknown
from goldspan.core.new_text.scan import SentenceFinder, StretchScorer, best_hits
from goldspan.core.new_text.word_index import WordIndex
from goldspan.services.repository.files import write_atomically
from goldspan.services.search.corpus_words import CorpusWords, WordShard

_LEADS_IN_A_DOCUMENT = 10
_SPARE_WATCHES = 20_000


@dataclass(frozen=True)
class Watch:
    """What to look for on behalf of one item."""

    snapshot: Snapshot | None
    """Without one, only near-copies are looked for."""
    probes: tuple[Probe, ...]
    asked: frozenset[str]
    """The question's words."""

    @cached_property
    def key(self) -> str:
        """A digest of all that the sightings depend on."""
        scoring = self.snapshot and self.snapshot.model_dump(include={"words", "length", "bar", "known"})
        return digest_of([scoring, self.probes, sorted(self.asked)])[:16]

    @cached_property
    def matcher(self) -> Matcher | None:
        """The scorer of the snapshot."""
        return Matcher(self.snapshot, (probe.words for probe in self.probes)) if self.snapshot else None


class Sightings(NamedTuple):
    """What a watch found, whoever may read it."""

    unknown: list[tuple[str, Unknown]]
    """Each with its document."""
    copies: list[tuple[int, NearCopy]]
    """Each with the number of its probe."""


class StoredSightings:
    """A watch's sightings in each shard, which are decoded only if somebody needs them."""

    def __init__(self, stored: list[bytes]) -> None:
        self._stored = stored

    @property
    def digest(self) -> str:
        """A digest of all that was found."""
        return xxh3_128_hexdigest(b"".join(self._stored))

    def decoded(self) -> Sightings:
        """Returns the unknown sentences and the near-copies."""
        parts = list(map(_codec().validate_json, self._stored))
        return Sightings(
            [one for part in parts for one in part.unknown], [one for part in parts for one in part.copies]
        )


def sightings(
    words: CorpusWords, watches: Sequence[Watch], progress: Progress, know_all: Collection[str] = ()
) -> list[StoredSightings]:
    """Searches the whole corpus for each watch.

    `know_all` are the keys of watches whose snapshots were just recorded from every document.
    """
    distinct = {watch.key: watch for watch in watches}
    found: dict[str, dict[str, bytes]] = {}
    lacking: defaultdict[frozenset[str], list[WordShard]] = defaultdict(list)
    for shard in words.shards if watches else ():
        stored = _load(words, shard)
        found[shard.key] = {key: line for key in distinct if (line := stored.get(key))}
        if missing := frozenset(distinct.keys() - stored.keys()):
            lacking[missing].append(shard)
    unsearched = [shard for shards in lacking.values() for shard in shards]
    words.build_indexes(unsearched, progress)
    searches = (
        _Search([distinct[key] for key in keys], know_all).through(words, shards)
        for keys, shards in lacking.items()
    )
    for done, (shard, more) in enumerate(chain.from_iterable(searches), 1):
        found[shard.key] |= {key: line for key, line in more.items() if line}
        _save(words, shard, _load(words, shard) | more, distinct)
        progress("Looking for new text", done, len(unsearched))
    return [
        StoredSightings([own[watch.key] for own in found.values() if watch.key in own]) for watch in watches
    ]


def _load(words: CorpusWords, shard: WordShard) -> dict[str, bytes]:
    """The file has a line of keys, and then each key's sightings on a line, which is empty for none."""
    if not (path := words.cached(shard, "found")).exists():
        return {}
    keys, *lines = path.read_bytes().split(b"\n")
    return dict(zip(keys.decode().split(), lines[:-1], strict=False))


def _save(words: CorpusWords, shard: WordShard, stored: dict[str, bytes], wanted: Collection[str]) -> None:
    if len(stored) > len(wanted) + _SPARE_WATCHES:
        stored = {key: stored[key] for key in stored.keys() & wanted}
    write_atomically(
        words.cached(shard, "found"), b"\n".join([" ".join(stored).encode(), *stored.values(), b""])
    )


class _Search:
    """The search of shards for some watches."""

    def __init__(self, watches: Sequence[Watch], know_all: Collection[str]) -> None:
        self._keys = [watch.key for watch in watches]
        self._scored = [watch for watch in watches if watch.key not in know_all and watch.snapshot]
        snapshots = [watch.snapshot for watch in self._scored if watch.snapshot]
        self._scorer, self._bars = StretchScorer(snapshots), np.array([one.bar for one in snapshots])
        users: defaultdict[Probe, list[tuple[Watch, int]]] = defaultdict(list)
        for watch in watches:
            for position, probe in enumerate(watch.probes):
                users[probe].append((watch, position))
        self._finder, self._probed = SentenceFinder(list(users)), list(users.items())

    def through(
        self, words: CorpusWords, shards: Sequence[WordShard]
    ) -> Iterator[tuple[WordShard, dict[str, bytes]]]:
        """Yields each shard with what is stored of each watch's sightings in it."""
        return zip(shards, words.scan(self._in_shard, shards, repeat(None)), strict=True)

    def _in_shard(self, words: CorpusWords, shard: WordShard, _: None) -> dict[str, bytes]:
        found: defaultdict[str, Sightings] = defaultdict(lambda: Sightings([], []))
        index = words.index(shard)
        for key, doc_id, unknown in self._unknown(words, shard, index):
            found[key].unknown.append((doc_id, unknown))
        for key, position, copy in self._copies(words, shard, index):
            found[key].copies.append((position, copy))
        stored = dict.fromkeys(self._keys, b"")
        for key, seen in found.items():
            seen.copies.sort(key=lambda pair: pair[0])
            stored[key] = _codec().dump_json(seen)
        return stored

    def _unknown(
        self, words: CorpusWords, shard: WordShard, index: WordIndex
    ) -> Iterator[tuple[str, str, Unknown]]:
        hits, counts = best_hits(self._scorer.reaching(index, self._bars)), Counter[tuple[int, int]]()
        for number, _, document, start, _ in hits[hits["document"].argsort(kind="stable")].tolist():
            if counts[number, document] < _LEADS_IN_A_DOCUMENT and (matcher := self._scored[number].matcher):
                prose = words.prose(doc_id := shard.doc_ids[document])
                found = matcher.unknown(prose, prose.stretch_from(start))
                if found and found.score >= matcher.snapshot.bar:
                    counts[number, document] += 1
                    yield self._scored[number].key, doc_id, found

    def _copies(
        self, words: CorpusWords, shard: WordShard, index: WordIndex
    ) -> Iterator[tuple[str, int, NearCopy]]:
        probes, sentences = self._finder.pairs(index)
        finds = zip(index.sentence_places[sentences, :3].tolist(), probes.tolist(), strict=True)
        for (document, start, end), own in groupby(finds, key=lambda find: find[0]):
            prose = words.prose(doc_id := shard.doc_ids[document])
            said, alike = said_at(prose, (start, end)), (self._probed[number] for _, number in own)
            kept = [(probe, users) for probe, users in alike if keeps_most_words(probe, said)]
            for other, (probe, users) in product(statements(prose, start, end) if kept else (), kept):
                for watch, position in users:
                    if copy := near_copy(probe, other, watch.asked, doc_id, prose.title):
                        yield watch.key, position, copy


@cache
def _codec() -> TypeAdapter[Sightings]:
    return TypeAdapter(Sightings)
