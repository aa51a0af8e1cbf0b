"""A document as topic units: its sections, with long ones cut between paragraphs."""

import random
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

from goldspan.core.chunking.pooling import PooledPassage
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.chunking.strategies import cut_document
from goldspan.core.model.chunk import Place
from goldspan.core.text.normalize import terms
from goldspan.core.text.sentences import sentences

# A statement has at least so many words, or pairs of Han characters.
_FEWEST_TERMS = 4
_PREAMBLE_STATEMENTS = 2
_CAPTION_SHARE = 0.3


@dataclass(frozen=True)
class UnitChoice:
    """A unit, followed by the other units of its document, which later tries fall back on."""

    units: Sequence[PooledPassage]
    first: int

    def unit(self, attempt: int) -> PooledPassage:
        """The unit to ask about on this try, counted from 0."""
        return self.units[(self.first + attempt) % len(self.units)]


def statements(text: str) -> list[str]:
    """The sentences that could be asked about."""
    bodies = (s.partition("\n")[2].strip() if s.startswith("#") else s for s in sentences(text))
    return [sentence for sentence in bodies if len(terms(sentence)) >= _FEWEST_TERMS]


def leading_statements(text: str) -> list[str]:
    """The statements, without those far shorter than the longest, which are mostly captions."""
    found = statements(text)
    least = _CAPTION_SHARE * max(map(len, found))
    return [sentence for sentence in found if len(sentence) >= least]


def topic_units(doc_id: str, text: str, size: int) -> list[PooledPassage]:
    """Cuts a document into passages of at most `size` characters, and keeps those with a statement."""
    cuts = cut_document(doc_id, doc_id, text, ChunkingSettings(size=size))
    parts = zip(cuts.starts, cuts.ends, cuts.texts, cuts.clauses, strict=True)
    return [
        PooledPassage(Place(doc_id, a, b), body, clause) for a, b, body, clause in parts if statements(body)
    ]


@dataclass(frozen=True)
class AskableDocuments:
    """The documents that may be asked about."""

    doc_ids: Sequence[str]
    text: Callable[[str], str]
    quoted: dict[str, list[str]]
    """By document, the quotes that items cite already."""
    unit_size: int
    seed: int

    def topics(self) -> Iterator[UnitChoice]:
        """Yields the units to ask about.

        Without end: one unit of each document in turn, uncited ones first. Reads only what it reaches.
        """
        waiting = deque(map(self._of_document, self._order))
        given = []
        while waiting:
            if topic := next(document := waiting.popleft(), None):
                given.append(topic)
                yield topic
                waiting.append(document)
        yield from cycle(given)

    @cached_property
    def _order(self) -> list[str]:
        shuffled = random.Random(self.seed).sample(self.doc_ids, len(self.doc_ids))
        return sorted(shuffled, key=lambda doc_id: len(self.quoted.get(doc_id, ())))

    def _of_document(self, doc_id: str) -> Iterator[UnitChoice]:
        text = self.text(doc_id)
        units = topic_units(doc_id, text, self.unit_size)
        starts = sorted(text.find(quote) for quote in self.quoted.get(doc_id, ()))
        # A line or two under the title ("For staff only.") is uncited since nobody asks about it.
        preamble = [unit for unit in units[:1] if len(statements(unit.text)) <= _PREAMBLE_STATEMENTS]

        def rank(unit: PooledPassage) -> tuple[bool, int]:
            cited = bisect_left(starts, unit.place.end_char) - bisect_left(starts, unit.place.start_char)
            return unit in preamble, cited

        random.Random(f"{self.seed} {doc_id}").shuffle(units)
        units.sort(key=rank)
        yield from (UnitChoice(units, number) for number in range(len(units)))
