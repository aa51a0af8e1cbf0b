"""Items that the same changes put in question, and which of them one decision may settle."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from goldspan.features.review.rules.carry_over import Replacement
from goldspan.features.review.rules.causes import Cause
from goldspan.features.review.rules.labels import proposal_flaw
from goldspan.features.review.rules.waiting import Waiting


@dataclass(frozen=True)
class CauseGroup:
    """One cause, or several that meet in the same items, with the items that they touched."""

    causes: tuple[Cause, ...]
    touched: tuple[Waiting, ...]

    @classmethod
    def of(cls, causes: Iterable[Cause], waiting: Iterable[Waiting]) -> Self:
        """Gathers the items that any of these causes touched."""
        own = tuple(sorted(causes, key=lambda cause: cause.id))
        return cls(own, tuple(one for one in waiting if not causes_of(one).isdisjoint(own)))

    @property
    def label(self) -> str:
        """Says what changed."""
        return ", and ".join(cause.label for cause in self.causes)

    @property
    def renames(self) -> list[Replacement]:
        """The names that the causes replaced."""
        return [cause.rename for cause in self.causes if cause.rename]

    def objection(self, one: Waiting, *, updating: bool) -> str:
        """Why an item needs a look of its own; empty where it does not."""
        task, diagnosis = one.case.task, one.diagnosis
        mended = updating and diagnosis.mends
        carried = updating and one.follows_edition
        objections = {
            "it is labelled already": one.case.layer != "label",
            "another change touches it too": not diagnosis.causes.issubset(self.causes),
            "it has new text to be read": one.has_news and not carried,
            proposal_flaw(task): proposal_flaw(task),
            "a fact in its answer changed": diagnosis.impact.fact_changed and not mended,
            # Unlike other causes, these do not say what happened to each passage.
            diagnosis.impact.why: diagnosis.impact.changes_answer
            and not carried
            and any(cause.kind in ("restructuring", "edition") for cause in diagnosis.causes),
            "an LLM doubts its answer": one.is_doubted_by_model and not mended,
        }
        return next((text for text, present in objections.items() if present), "")

    def settled(self, *, updating: bool) -> list[Waiting]:
        """The items that one decision settles, with or without their suggested updates."""
        return [one for one in self.touched if not self.objection(one, updating=updating)]

    @property
    def updated(self) -> list[Waiting]:
        """Those of them whose question, answer or claims an update would reword."""
        return [one for one in self.settled(updating=True) if one.update]

    @property
    def alike(self) -> list[Waiting]:
        """The items that show nothing but what the label says, and that need no more thought than it."""
        kinds = {cause.kind for cause in self.causes}
        accepted = self.settled(updating=False) if kinds <= {"rename", "edit"} else []
        return [one for one in accepted if kinds == {"rename"} or not one.row.changes_answer]


def causes_of(waiting: Waiting) -> frozenset[Cause]:
    """The changes to the corpus for which an item waits."""
    return waiting.diagnosis.causes if waiting.case.task.kind == "edited" else frozenset()


def shared_causes(waiting: Sequence[Waiting]) -> list[CauseGroup]:
    """Groups the items by their causes, largest first. What touched only one item is left out."""
    members: defaultdict[frozenset[Cause], list[Waiting]] = defaultdict(list)
    touched: defaultdict[Cause, dict[tuple[str, str], Waiting]] = defaultdict(dict)
    for one in waiting:
        members[causes_of(one)].append(one)
        for cause in causes_of(one):
            touched[cause][one.key] = one
    groups = []
    for causes in (causes for causes, own in members.items() if causes and len(own) > 1):
        reached = {
            key: one for cause in sorted(causes, key=lambda c: c.id) for key, one in touched[cause].items()
        }
        groups.append(CauseGroup.of(causes, (one for one in reached.values() if causes_of(one) <= causes)))
    return sorted(groups, key=lambda group: (-len(group.touched), group.label))
