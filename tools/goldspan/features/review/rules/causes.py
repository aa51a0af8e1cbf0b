"""Items that one and the same change put in question, and that may be accepted together."""

from collections import defaultdict
from collections.abc import Iterable

from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import proposal_flaw
from goldspan.features.review.rules.queue import answer_in_doubt


def causes_of(case: Case) -> set[str]:
    """The edits of the corpus that put the case's evidence in question."""
    return {anchor.cause for anchor in case.task.changes} if case.task.kind == "edited" else set()


def objection(case: Case) -> str:
    """Why the item needs a look of its own; empty where it does not."""
    if case.layer != "label":
        return "it is labelled already"
    if len(causes_of(case)) > 1:
        return "another change touches it too"
    if case.task.new_text:
        return "it has new text to be read"
    return proposal_flaw(case.task) or (
        "a fact in its answer changed" if answer_in_doubt(case.task.judged) else ""
    )


def groups(cases: Iterable[Case]) -> dict[str, list[Case]]:
    """Groups by cause the cases that may be accepted together."""
    found: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if (causes := causes_of(case)) and not objection(case):
            found[causes.pop()].append(case)
    return dict(found)
