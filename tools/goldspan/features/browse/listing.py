"""`list`: the items that fit some filters."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import did_you_mean
from goldspan.features.browse.rules.filters import ListedItem
from goldspan.features.review import TestsetReview, task_reasons
from goldspan.services.repository.project import Project


@dataclass(frozen=True)
class Listing:
    """The items that fit, of `total`."""

    items: list[ListedItem]
    total: int
    shows_holdout: bool
    unsearched: int
    """The holdout's items that fit the filters, and in which the words were not looked for."""

    def hides(self, one: ListedItem) -> bool:
        """Whether this item's text is left out."""
        return one.judged.entry.split == "holdout" and not self.shows_holdout


def all_items(project: Project, testset: str, progress: Progress = no_progress) -> list[ListedItem]:
    """Judges every item, and joins it with its place in the review queue. They come in order of id."""
    review = TestsetReview(project, testset, progress)
    judged = review.all_judged()
    waiting = {case.item_id: (case.layer or "apply", task_reasons(case.shown)) for case in review.cases()}
    listed = (ListedItem(one, *waiting.get(one.entry.item.id, ())) for one in judged)
    return sorted(listed, key=lambda one: one.item.id)


def list_items(
    project: Project,
    testset: str,
    wanted: Mapping[str, Collection[str]],
    words: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Listing:
    """Finds the items that fit every filter and have all the words.

    The holdout's text is searched and shown only where `wanted` names that split.
    """
    items = all_items(project, testset, progress)
    documents = {*project.corpus.doc_ids, *(doc_id for one in items for doc_id in one.documents)}
    _require_known("tag", wanted["tag"], {tag for one in items for tag in one.item.tags})
    wanted = {**wanted, "document": [one for name in wanted["document"] for one in _under(name, documents)]}
    fitting = [one for one in items if one.fits(wanted)]
    shows_holdout = "holdout" in wanted["split"]
    if not words:
        return Listing(fitting, len(items), shows_holdout, 0)
    searched = [one for one in fitting if shows_holdout or one.judged.entry.split != "holdout"]
    found = [one for one in searched if one.has_words(words)]
    return Listing(found, len(items), shows_holdout, len(fitting) - len(searched))


def _under(name: str, documents: Collection[str]) -> list[str]:
    """A document, or all those in a folder."""
    path = name.replace("\\", "/").removeprefix("./").rstrip("/")
    for prefix in (path, path.removeprefix("corpus/")):
        if found := [one for one in documents if f"{one}/".startswith(f"{prefix}/")]:
            return found
    raise _unknown("document", name, documents)


def _require_known(kind: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise _unknown(kind, name, known)


def _unknown(kind: str, name: str, known: Collection[str]) -> InputError:
    """A slip must not look like an empty list."""
    remedy = did_you_mean(name, sorted(known)).strip() or "`goldspan list --format json` shows those in use."
    return InputError.of(f"unknown-{kind}", f"there is no {kind} `{name}`", remedy)
