"""`review replace`: a new name in the questions, answers and claims of items that wait for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldspan.core.model.item import Item
from goldspan.features.review.rules.carry_over import Replacement, renamed
from goldspan.features.review.testset_review import TestsetReview, open_reviews, review_of
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing


@dataclass(frozen=True)
class RewordedItem:
    """An item before and after a replacement."""

    testset: str
    old: Item
    new: Item


@dataclass
class Replaced:
    """The items that got the new words, and the ids of those that were left."""

    items: list[RewordedItem] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """They are in the queue, where a change would void people's labels."""
    still_cited: list[str] = field(default_factory=list)
    """Their evidence still has the old words."""


def replace_words(
    project: Project,
    replacement: Replacement,
    ids: Sequence[str] = (),
    testset: str | None = None,
    *,
    dry_run: bool = False,
) -> Replaced:
    """Makes the replacement in the items named, or in all. Evidence is never changed."""
    result = Replaced()
    with editing(project) as edit:
        reviews = open_reviews(project, testset)
        for review in reviews:
            own = [key for key in ids if review_of(reviews, key) is review] if ids else review.testset.entries
            _replace_in(review, list(dict.fromkeys(own)), replacement, result)
            if not dry_run:
                review.save(edit)
    return result


def _replace_in(
    review: TestsetReview, ids: Sequence[str], replacement: Replacement, result: Replaced
) -> None:
    items = (review.testset.entry(item_id).item for item_id in ids)
    pairs = ((item, renamed(item, [replacement])) for item in items if item.status != "retired")
    changed = {old.id: RewordedItem(review.name, old, new) for old, new in pairs if old != new}
    queued, done = {case.item_id for case in review.cases(changed.keys())}, []
    for item_id, one in changed.items():
        if item_id in queued:
            result.waiting.append(item_id)
        elif any(replacement.count_in(span.words) for span in one.old.spans()):
            result.still_cited.append(item_id)
        else:
            review.testset.put(one.new)
            result.items.append(one)
            done.append(item_id)
    # A snapshot is of one question, and these items have no new text that a fresh one could hide.
    review.confirm(done)
