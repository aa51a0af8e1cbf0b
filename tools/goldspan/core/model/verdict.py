"""What became of a span, and of an item, in today's corpus."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.entry import Entry
from goldspan.core.model.evidence import Span

Verdict = Literal[
    "unchanged", "moved", "cosmetic", "edited", "context_changed", "ambiguous", "deleted", "uncovered"
]
HOLDING: frozenset[Verdict] = frozenset({"unchanged", "moved", "cosmetic", "uncovered"})
State = Literal["ok", "review"]
FactKind = Literal["number", "date", "negation"]
NewTextKind = Literal["conflict", "lead"]


@dataclass(frozen=True)
class Change:
    """Old and new text; differing words are marked `[-old-]` and `{+new+}`."""

    old: str
    new: str
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    facts: tuple[FactKind, ...] = ()
    unmarked: tuple[str, str] = ("", "")
    """Both texts without the marks, where they were compared."""


class ChangedPart(NamedTuple):
    """The quote's `words`, or a part of its context, as pinned and as it is today.

    Both texts are empty for a part that is compared by something other than words.
    """

    name: str
    old: str
    new: str
    marks: str = ""
    """Of a text that the quote leans on, which is pinned only in part: the marks of its sentences."""
    today: str = ""
    """The whole of such a text today."""


@dataclass(frozen=True)
class Anchor:
    """One span's verdict."""

    span: Span
    verdict: Verdict
    place: Place | None = None
    """Where it stands today; under review, the proposal."""
    text: str = ""
    """Today's text at that place."""
    reason: str = ""
    change: Change | None = None
    others: tuple[Place, ...] = ()
    """Further places that fit."""
    parts: tuple[ChangedPart, ...] = ()
    """All that differs, where the span has one sure place."""
    remark: str = ""
    """What has changed about its document that needs no review, such as a date line."""
    renumbered: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...] = ()
    """The old and new numbers of its own clause and of those that it cites, where they differ."""
    replaced: bool = False
    """A newer document has taken the place of its own."""

    @property
    def holds(self) -> bool:
        """Whether the span is still valid evidence, with no need for a review."""
        return self.verdict in HOLDING


@dataclass(frozen=True)
class NewText:
    """A passage that was not there when the item was recorded, and that bears on it."""

    place: Place
    kind: NewTextKind
    """A `conflict` sends the item to review. A `lead` waits in the queue while the item is still scored."""
    reason: str
    """Quotes neither the item nor the passage."""
    text: str
    fingerprints: tuple[str, ...]
    """What the item's snapshot must know for the passage to be a lead no longer."""
    copy_marks: tuple[tuple[str, str], ...] = ()
    """The same for a near-copy, each with the snapshot's name for the quote that it is like."""
    change: Change | None = None
    """For a near-copy, how it differs from the evidence."""
    by_embedding: bool = False
    """Only the embedding model found it, so it never blocks a lock."""

    def row(self) -> dict[str, Any]:
        """The passage as the resolved row and the queue give it."""
        found_by = "embeddings" if self.by_embedding else "words"
        described = {"reason": self.reason, "kind": self.kind, "found_by": found_by, "text": self.text}
        return self.place._asdict() | described


@dataclass(frozen=True)
class Judged:
    """An item, with an anchor for each span of each evidence entry."""

    entry: Entry
    anchors: tuple[tuple[Anchor, ...], ...]
    access_problem: str = ""
    """Why the asker's rights no longer fit the expected behaviour."""
    unreadable: frozenset[str] = frozenset()
    """The evidence's documents that the asker may not read."""
    new_text: tuple[NewText, ...] = ()
    """Best first."""
    lost_documents: tuple[str, ...] = ()
    """Those of the item's `documents` that the corpus lacks."""

    @property
    def document_problem(self) -> str:
        """What is wrong with its documents as wholes: one is gone, or the asker's rights do not fit."""
        if self.lost_documents:
            return f"`documents` names {', '.join(self.lost_documents)}, which the corpus does not have"
        return self.access_problem

    @property
    def conflicts(self) -> list[NewText]:
        """The new passages that say nearly what the evidence says, with another fact."""
        return [one for one in self.new_text if one.kind == "conflict"]

    @property
    def waits(self) -> bool:
        """Whether the item is in the queue: it is under review, or has a lead."""
        return self.state == "review" or bool(self.new_text)

    @property
    def stale(self) -> list[tuple[int, Anchor]]:
        """For each entry of which no span holds: its index, and its best proposal."""
        return [
            (index, next((anchor for anchor in anchors if anchor.place), anchors[0]))
            for index, anchors in enumerate(self.anchors)
            if not any(anchor.holds for anchor in anchors)
        ]

    @property
    def stale_alternatives(self) -> list[Anchor]:
        """The spans that do not hold, of entries in which another does."""
        return [a for entry in self.anchors if any(a.holds for a in entry) for a in entry if not a.holds]

    @property
    def state(self) -> State:
        """`review` for stale evidence, an access problem or a conflict, unless the item is retired."""
        in_question = self.document_problem or self.stale or self.conflicts
        return "review" if in_question and self.entry.item.status != "retired" else "ok"

    @property
    def reasons(self) -> list[str]:
        """Why the item needs a review: each stale entry, any access problem, and each conflict."""
        conflicts = (f"new text in {one.place.doc_id}: {one.reason}" for one in self.conflicts)
        return list(filter(None, [*(a.reason for _, a in self.stale), self.document_problem, *conflicts]))

    @property
    def gold(self) -> list[list[Anchor]]:
        """For each entry, the spans that count today. Empty for an item that is retired or under review."""
        if self.state == "review" or self.entry.item.status == "retired":
            return []
        barred = frozenset() if self.entry.item.expected_behavior == "refuse" else self.unreadable
        holding = ([anchor for anchor in anchors if anchor.holds] for anchors in self.anchors)
        return [[a for a in anchors if a.place and a.place.doc_id not in barred] for anchors in holding]
