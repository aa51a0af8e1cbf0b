"""What an edit of the corpus did to the items that cite it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from goldspan.core.model.item import Split
from goldspan.core.model.verdict import Anchor, Judged, Verdict
from goldspan.core.text.messages import counted
from goldspan.features.check.rules.changes import shown

Outcome = Literal["moved", "reformatted", "restored", "mended", "review"]


@dataclass(frozen=True)
class EvidenceChange:
    """One span's text before and after an edit of the corpus."""

    doc_id: str
    verdict: Verdict
    reason: str
    old: str
    new: str


@dataclass(frozen=True)
class Effect:
    """What an edit of the corpus did to one item."""

    id: str
    split: Split
    outcome: Outcome
    """`mended`: it would need review, but the same change corrects, retires or removes it."""
    question: str
    answer: str
    access_problem: str
    evidence: list[EvidenceChange]


def effect(before: Judged, after: Judged, now: Judged | None, *, withhold: bool) -> Effect | None:
    """Describes what the edit did to an item; None if it did nothing.

    `before` and `after` judge the old item in the old and the new corpus; `now` is the new item.
    """
    pairs = [
        (old, new)
        for olds, news in zip(before.anchors, after.anchors, strict=True)
        for old, new in zip(olds, news, strict=True)
        if (old.place, old.text, old.holds) != (new.place, new.text, new.holds)
    ]
    if not pairs and before.document_problem == after.document_problem:
        return None
    entry = (now or after).entry
    return Effect(
        entry.item.id,
        entry.split,
        _outcome(before, after, now, pairs),
        shown(entry.item.question, withhold=withhold),
        shown(entry.item.ground_truth_answer or "", withhold=withhold),
        after.document_problem,
        [_change(old, new, withhold) for old, new in pairs],
    )


def _outcome(
    before: Judged, after: Judged, now: Judged | None, pairs: list[tuple[Anchor, Anchor]]
) -> Outcome:
    if after.state == "review":
        return "review" if now and now.state == "review" else "mended"
    if before.state == "review":
        return "restored"
    return "reformatted" if all(new.holds and old.text != new.text for old, new in pairs) else "moved"


def _change(old: Anchor, new: Anchor, withhold: bool) -> EvidenceChange:
    texts = old.text or old.span.quote, new.text if new.place else ""
    if new.change and texts[0] == texts[1]:  # The words stand, and what is around them changed.
        texts = f"{texts[0]} ({new.change.old})", f"{texts[1]} ({new.change.new})"
    doc_id = new.place.doc_id if new.place else new.span.doc_id
    return EvidenceChange(doc_id, new.verdict, *(shown(t, withhold=withhold) for t in (new.reason, *texts)))


def headline(effects: Sequence[Effect], with_new_text: Collection[str]) -> str:
    """Counts in one line the effects, and the ids of the items that new text bears on.

    Such as "7 items affected: 5 moved, 2 need review, 1 in the holdout".
    """
    counts = Counter(effect.outcome for effect in effects)
    labels = {
        "moved": counts["moved"],
        "reformatted": counts["reformatted"],
        "restored": counts["restored"],
        "fixed here": counts["mended"],
        "needs review" if counts["review"] == 1 else "need review": counts["review"],
        "with new text": len(with_new_text),
        "in the holdout": sum(effect.split == "holdout" for effect in effects),
    }
    parts = ", ".join(f"{count:,} {label}" for label, count in labels.items() if count)
    affected = {*(effect.id for effect in effects), *with_new_text}
    return f"{counted(len(affected), 'item')} affected" + (f": {parts}" if parts else "")
