"""An item's evidence as the sentences that are watched for near-copies."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.core.new_text.copies import NearCopy, Probe, probes
from goldspan.core.new_text.editions import Source, span_key
from goldspan.core.new_text.leads import question_words
from goldspan.core.new_text.prose import topic_words, with_characters
from goldspan.services.search.corpus_words import CorpusWords
from goldspan.services.search.sightings import Sightings, Watch


class WatchedSpan(NamedTuple):
    """A piece of evidence that holds, with its sentences."""

    anchor: Anchor
    key: str
    source: Source
    probes: dict[int, Probe]
    """By their numbers in the item's watch."""


@dataclass(frozen=True)
class WatchedItem:
    """An item, with what is searched for on its behalf."""

    words: CorpusWords
    judged: Judged

    @cached_property
    def spans(self) -> list[WatchedSpan]:
        """The evidence that holds. A `refuse` item has none: for it, a readable copy is news."""
        found: list[WatchedSpan] = []
        for anchor in self._anchors if self.judged.entry.item.expected_behavior != "refuse" else ():
            if anchor.holds and (place := anchor.place):
                own = probes(self.words.prose(place.doc_id), place)
                numbered = dict(enumerate(own, sum(len(span.probes) for span in found)))
                found.append(
                    WatchedSpan(anchor, span_key(anchor.span), self.words.source(place.doc_id), numbered)
                )
        return found

    @property
    def heading_words(self) -> set[str]:
        """The words of the headings above the evidence, which say what it is about."""
        places = filter(None, (span.anchor.place for span in self.spans))
        stretches = (
            one for doc_id, *edges in places for one in self.words.prose(doc_id).stretches_at(*edges)
        )
        return with_characters(topic_words(" ".join(text for one in stretches for text in one.headings)))

    @cached_property
    def barred(self) -> frozenset[str]:
        """The documents that the asker may not read."""
        return self.words.barred(self.judged.entry.item.asker)

    def watch(self, snapshot: Snapshot | None) -> Watch:
        """What to search for."""
        own = tuple(probe for span in self.spans for probe in span.probes.values())
        return Watch(snapshot, own, frozenset(question_words(self.judged.entry.item)))

    def cites(self, place: Place) -> bool:
        """Whether a place touches the evidence, or what is proposed in its stead."""
        return any(one.overlap(place) > 0 for one in self.cited.get(place.doc_id, ()))

    @cached_property
    def cited(self) -> dict[str, list[Place]]:
        """The places of the evidence and of what is proposed in its stead, by document."""
        places: dict[str, list[Place]] = {}
        for place in filter(None, (anchor.place for anchor in self._anchors)):
            places.setdefault(place.doc_id, []).append(place)
        return places

    def copies(self, span: WatchedSpan, found: Sightings) -> list[list[NearCopy]]:
        """For each sentence of a span, its near-copies that the asker may read and that are not evidence."""
        usable = [
            (number, copy)
            for number, copy in found.copies
            if number in span.probes and copy.place.doc_id not in self.barred and not self.cites(copy.place)
        ]
        return [[copy for number, copy in usable if number == wanted] for wanted in span.probes]

    @property
    def _anchors(self) -> list[Anchor]:
        return [anchor for anchors in self.judged.anchors for anchor in anchors]
