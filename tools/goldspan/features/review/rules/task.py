"""A task: all that a reviewer is shown about one item, in the terminal, on a server or in a sheet.

There are three kinds. `edited`: a change to the corpus put the evidence in question, or brought new text.
`label`: a draft or a pre-label needs people. `confirm`: somebody asked for a sound item to be looked at.
Passages are numbered from 1, and labels cite those numbers. `Task.seen` digests what is shown, which binds
each label to it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from goldspan.core.anchoring.page import Surroundings
from goldspan.core.model.candidates import Prelabel
from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Span, quote_digest
from goldspan.core.model.item import Item
from goldspan.core.model.record import digest_of
from goldspan.core.model.reviews import Kind
from goldspan.core.model.verdict import Anchor, Judged, NewText

_SHOWN_FIELDS = {
    "id",
    "question",
    "history",
    "asker",
    "expected_behavior",
    "ground_truth_answer",
    "key_points",
    "unanchored",
}


@dataclass(frozen=True)
class Excerpt:
    """Today's text at a place."""

    place: Place
    text: str
    around: Surroundings
    readable: bool
    """By the item's asker."""

    @property
    def title(self) -> str:
        """The document, and the headings and labels above the text."""
        return " > ".join([self.place.doc_id, *self.around.headings, *self.around.labels])


@dataclass(frozen=True)
class OfferedPassage:
    """A passage that a reviewer may cite."""

    excerpt: Excerpt
    origin: Span
    entry: int | None = None
    """The evidence entry that it stands for. Passages of one entry are alternatives."""
    holds: bool = False
    """It is evidence already, and nothing has put it in question."""
    proposed: bool = False


@dataclass(frozen=True)
class Task:
    """An item and the passages on offer for it, with a digest of what is shown."""

    kind: Kind
    judged: Judged
    passages: tuple[OfferedPassage, ...]
    seen: str
    """Covers what is shown but not offsets, so an edit elsewhere voids nobody's answer."""
    prelabel: Prelabel | None = None
    judge_accepted: tuple[Place, ...] = ()
    quoted: Mapping[Span, Excerpt] = field(default_factory=dict)
    """The quotes that reviewers gave, as far as they still hold."""

    @property
    def item(self) -> Item:
        """The item under review."""
        return self.judged.entry.item

    def error(self, code: str, cause: str, remedy: str) -> InputError:
        """Builds an error that names the item and its line."""
        return InputError([self.judged.entry.finding(code, cause, remedy)])

    @property
    def changes(self) -> list[Anchor]:
        """The spans that do not hold and that the reviewer is shown."""
        return _changes(self.kind, self.judged)

    @property
    def changed_texts(self) -> list[tuple[str, str]]:
        """The old and the new text of each change, and of each conflict."""
        changes = [
            *(anchor.change for anchor in self.changes),
            *(one.change for one in self.judged.conflicts),
        ]
        return [change.unmarked for change in changes if change]

    @property
    def new_text(self) -> dict[int, NewText]:
        """The item's leads and conflicts, by the numbers of their passages."""
        numbers = {passage.excerpt.place: number for number, passage in enumerate(self.passages, 1)}
        return {numbers[one.place]: one for one in self.judged.new_text}

    @property
    def is_spot_check(self) -> bool:
        """Whether it checks a judge, whose choice must then stay hidden."""
        return self.kind == "label" and self.prelabel is not None and self.prelabel.reason == "spot_check"

    @property
    def only_lacks_quotes(self) -> bool:
        """Whether it is a draft that people have labelled, and whose quotes must still be found."""
        item = self.item
        labelled = item.ground_truth_answer and not (item.labelled_by or self.prelabel)
        return self.kind == "label" and bool(item.unanchored and labelled)

    @property
    def proposal(self) -> tuple[int, ...] | None:
        """The passages that accepting cites. None where some evidence has no place, or must stay hidden."""
        if self.is_spot_check or self.item.unanchored or any(not a.place for _, a in self.judged.stale):
            return None
        return tuple(number for number, passage in enumerate(self.passages, 1) if passage.proposed)


def build_task(
    kind: Kind,
    judged: Judged,
    prelabel: Prelabel | None,
    candidates: Sequence[Anchor],
    excerpt: Callable[[Place], Excerpt],
) -> Task:
    """Gathers an item's passages into a task. `candidates` are the anchors of the pre-label's candidates."""
    passages: dict[Place, OfferedPassage] = {}
    for passage in _evidence_passages(kind, judged, excerpt):
        passages.setdefault(passage.excerpt.place, passage)
    scored = list(zip(prelabel.candidates if prelabel else (), candidates, strict=True))
    entries = {quote_digest(entry.quote): n for n, entry in enumerate(judged.entry.item.evidence)}
    for candidate, anchor in scored:
        entry = entries.get(candidate.alternative_to or "")
        # An alternative lapses with its own text, and with the quote that it could stand in for.
        lapsed = candidate.alternative_to and (entry is None or not anchor.holds)
        if anchor.place and anchor.place not in passages and not lapsed:
            offered = OfferedPassage(excerpt(anchor.place), anchor.span, entry, proposed=entry is not None)
            passages[anchor.place] = offered
    for new in judged.new_text:
        origin = Span(doc_id=new.place.doc_id, quote=new.text)
        passages.setdefault(new.place, OfferedPassage(excerpt(new.place), origin))
    # In the order of the corpus, a spot check does not give away what the judge chose.
    blind = prelabel is not None and prelabel.reason == "spot_check"
    shown = tuple(passages[place] for place in (sorted(passages) if blind else passages))
    accepted = tuple(anchor.place for one, anchor in scored if one.accepted and anchor.place and anchor.holds)
    return Task(kind, judged, shown, _digest(kind, judged, shown), prelabel, accepted)


def _evidence_passages(
    kind: Kind, judged: Judged, excerpt: Callable[[Place], Excerpt]
) -> Iterator[OfferedPassage]:
    for entry, anchors in enumerate(judged.anchors):
        entry_holds = any(anchor.holds for anchor in anchors)
        for anchor in anchors:
            spare = entry_holds and not anchor.holds
            if anchor.place and not (spare and kind == "edited"):
                yield OfferedPassage(
                    excerpt(anchor.place), anchor.span, entry, anchor.holds, proposed=not spare
                )
                yield from (OfferedPassage(excerpt(place), anchor.span, entry) for place in anchor.others)


def _changes(kind: Kind, judged: Judged) -> list[Anchor]:
    """An edit's task leaves out the stale alternatives of entries that hold."""
    entries = (row for row in judged.anchors if kind != "edited" or not any(a.holds for a in row))
    return [anchor for anchors in entries for anchor in anchors if not anchor.holds]


def _digest(kind: Kind, judged: Judged, passages: Sequence[OfferedPassage]) -> str:
    fields = judged.entry.item.model_dump(mode="json", include=_SHOWN_FIELDS, exclude_defaults=True)
    old = [_single_spaced(anchor.span.quote) for anchor in _changes(kind, judged)]
    new = [
        [
            *map(_single_spaced, (one.title, one.around.before, one.text, one.around.after)),
            one.readable,
            p.entry,
        ]
        for p in passages
        for one in [p.excerpt]
    ]
    return digest_of([kind, fields, old, new])[:16]


def _single_spaced(text: str) -> str:
    return " ".join(text.split())
