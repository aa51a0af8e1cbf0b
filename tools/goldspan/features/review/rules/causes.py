"""Causes: one change to the documents is one cause, in however many items and documents it lands.

Renames are found first, and taken out of each passage. Passages whose remaining edits are the same share a
cause. What is then left of a document whose quotes stand in other sections is its restructuring. A new
edition is one cause, whatever it says otherwise.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, NamedTuple

from goldspan.core.anchoring.leanings import sentence_marks
from goldspan.core.model.record import digest_of
from goldspan.core.model.verdict import Anchor, ChangedPart, NewText
from goldspan.core.text.messages import counted, shortened
from goldspan.features.review.rules.carry_over import Replacement
from goldspan.features.review.rules.word_edits import (
    WordEdit,
    find_renames,
    follows_from,
    without_rename,
    word_edits,
)

_LONGEST_QUOTED = 40
_LOST = {"deleted": "evidence is gone from {}", "ambiguous": "evidence of {} has several possible places"}


@dataclass(frozen=True)
class Cause:
    """One change to the documents."""

    id: str
    kind: Literal["rename", "edit", "restructuring", "edition", "other"]
    """The label of a `rename` or an `edit` quotes the documents."""
    label: str = field(compare=False)
    rename: Replacement | None = None


class Traced(NamedTuple):
    """A span that does not hold, with the renames that touched it and what else differs."""

    anchor: Anchor
    renames: tuple[Replacement, ...]
    edits: tuple[WordEdit, ...]
    """Those that are no rename."""
    unseen: tuple[ChangedPart, ...]
    """Parts that differ in something other than their words."""

    @property
    def is_only_renamed(self) -> bool:
        """Whether renames are all that happened to it."""
        return bool(self.renames) and not (self.edits or self.unseen)

    @property
    def proposed(self) -> ChangedPart | None:
        """For a span with no sure place, its words beside those of the place that is proposed."""
        anchor = self.anchor
        unsure = anchor.place and not anchor.parts
        return ChangedPart("words", *anchor.change.unmarked) if unsure and anchor.change else None


def trace(anchors: Sequence[Anchor]) -> list[Traced]:
    """Finds the renames that the spans share, and what else happened to each."""
    edits = {part: word_edits(part) for anchor in anchors for part in anchor.parts}
    placed = ((a.span.doc_id, edit) for a in anchors for part in a.parts for edit in edits[part])
    renames = find_renames(placed, [part.new for part in edits])
    rest = {part: _beyond(part, own, renames) for part, own in edits.items()}
    traced = []
    for anchor in anchors:
        known = _renamed_leanings(anchor.parts, renames)
        own = [(known[part], []) if part in known else rest[part] for part in anchor.parts]
        used = tuple(rename for rename in renames if any(rename in its for its, _ in own))
        unseen = tuple(part for part in anchor.parts if not (part.old or part.new))
        traced.append(Traced(anchor, used, tuple(edit for _, left in own for edit in left), unseen))
    return traced


def _renamed_leanings(
    parts: Sequence[ChangedPart], renames: Sequence[Replacement]
) -> dict[ChangedPart, list[Replacement]]:
    """Finds the texts that a quote leans on and that have their pinned sentences once the old names are back.

    A defined term that was renamed is two parts: one that is gone, and one that is new.
    """
    leanings = [part for part in parts if part.marks or part.today]
    back = [one for one in map(Replacement.reversed, renames) if any(one.count_in(p.today) for p in leanings)]
    former = {
        part: sentence_marks(reduce(lambda text, one: one.made_in(text), back, part.today))
        for part in leanings
    }
    pinned = {"", *(part.marks for part in leanings)}
    return {
        part: list(map(Replacement.reversed, back))
        for part in (leanings if back else ())
        if former[part] in pinned and part.marks in ("", *former.values())
    }


def _beyond(
    original: ChangedPart, edits: list[WordEdit], renames: Iterable[Replacement]
) -> tuple[list[Replacement], list[WordEdit]]:
    """The renames that explain some of a part's edits, and the edits that they leave."""
    part, used = original, list[Replacement]()
    for rename in renames:
        if not edits:
            break
        renamed = without_rename(part, rename)
        tried = [*used, rename]
        left = [
            edit
            for edit in (edits if renamed == part else word_edits(renamed))
            if not any(follows_from(edit, one, original) for one in tried)
        ]
        if _size(left) < _size(edits):
            part, edits, used = renamed, left, tried
    return used, edits


def _size(edits: Iterable[WordEdit]) -> int:
    return sum(len(words) for edit in edits for words in edit.words)


def span_causes(traced: Sequence[Traced]) -> list[tuple[Cause, ...]]:
    """Gives each span its causes."""
    own = [None if one.is_only_renamed else _own_cause(one) for one in traced]
    documents: defaultdict[Cause | None, set[str]] = defaultdict(set)
    for one, cause in zip(traced, own, strict=True):
        documents[cause].add(one.anchor.span.doc_id)
    shifted: defaultdict[str, list[int]] = defaultdict(list)
    for number, (one, cause) in enumerate(zip(traced, own, strict=True)):
        local = cause and len(documents[cause]) == 1
        if local and one.anchor.verdict == "context_changed" and not one.anchor.replaced:
            shifted[one.anchor.span.doc_id].append(number)
    for doc_id, numbers in shifted.items():
        if len({own[n] for n in numbers}) > 1 and any(_changed_section(traced[n]) for n in numbers):
            whole = Cause(_id("restructuring", doc_id), "restructuring", f"{doc_id} was restructured")
            for number in numbers:
                own[number] = whole
    return [
        (*filter(None, [cause]), *(Cause(_id("edit", [r]), "rename", str(r), r) for r in one.renames))
        for one, cause in zip(traced, own, strict=True)
    ]


def conflict_cause(conflict: NewText) -> Cause:
    """The cause that all conflicts with one document share."""
    doc_id = conflict.place.doc_id
    return Cause(_id("conflict", doc_id), "edition", f"new text in {doc_id} gives other facts")


def _changed_section(one: Traced) -> bool:
    place = one.anchor.place
    moved = place is not None and place.doc_id != one.anchor.span.doc_id
    return moved or any(edit.part.name == "headings" for edit in one.edits)


def _own_cause(one: Traced) -> Cause:
    anchor, doc_id = one.anchor, one.anchor.span.doc_id
    if anchor.replaced and anchor.change:
        return Cause(_id("edition", doc_id), "edition", anchor.reason)
    if anchor.replaced:
        return Cause(_id("left out", doc_id), "other", f"{anchor.reason}, with no passage like the evidence")
    if one.edits and not one.unseen:
        pairs = sorted({edit.words for edit in one.edits})
        return Cause(_id("edit", pairs), "edit", _label(pairs, one.edits, doc_id))
    if anchor.verdict in _LOST:
        moved = anchor.place.doc_id if anchor.place and anchor.text == anchor.span.quote else doc_id
        label = _LOST[anchor.verdict].format(doc_id)
        label += f", and the same words appear in {moved}" if moved != doc_id else ""
        return Cause(_id(anchor.verdict, [doc_id, moved]), "other", label)
    words = anchor.change and (anchor.change.removed, anchor.change.added)
    parts = [(part.name, part.marks) for part in anchor.parts]
    found_in, label = anchor.place and anchor.place.doc_id, f"in {doc_id}, {anchor.reason}"
    return Cause(_id(anchor.verdict, [doc_id, found_in, parts, words]), "other", label)


def _label(pairs: Sequence[tuple[str, str]], edits: Sequence[WordEdit], doc_id: str) -> str:
    old, new = (
        shortened(words, _LONGEST_QUOTED) for words in max(pairs, key=lambda pair: len("".join(pair)))
    )
    in_headings = all(edit.part.name == "headings" for edit in edits)
    if old and new:
        label = f'"{old}" became "{new}"' + " in headings" * in_headings
    else:
        label = f'"{new}" was added' if new else f'"{old}" was removed'
        label += f" {'to' if new else 'from'} headings" * in_headings
    return label + (f", with {counted(len(pairs) - 1, 'more edit')} in {doc_id}" if len(pairs) > 1 else "")


def _id(kind: str, what: object) -> str:
    return digest_of([kind, what])[:8]
