"""Working out which new digests stand for those that releases and reviews have stored."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from goldspan.core.model.carried import CarriedDigest
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Item
from goldspan.core.model.release import Release
from goldspan.core.model.reviews import ReviewedFields
from goldspan.features.review import Case, TestsetReview
from goldspan.features.upgrade.evidence import carried_place
from goldspan.services.repository.corpus import Corpus, text_digest
from goldspan.services.testset.files import Testset


class TextDigests(NamedTuple):
    """A document's digest in both formats. `old` is None for a file that the old format did not read."""

    old: str | None
    new: str


def changed_texts(old: Corpus, new: Corpus) -> dict[str, TextDigests]:
    """Finds the documents to which today's readers give another text. Raises on all that they cannot read."""
    changed, faults = {}, list[Finding]()
    for doc_id in new.doc_ids:
        if doc_id in old and old.readers.is_own_text(doc_id):
            continue
        before = None
        with suppress(InputError):
            before = text_digest(old.text(doc_id)) if doc_id in old else None
        try:
            if (after := text_digest(new.text(doc_id))) != before:
                changed[doc_id] = TextDigests(before, after)
        except InputError as error:
            faults += error.findings
    if faults:
        raise InputError(faults)
    return changed


def release_digests(
    release: Release, old: Testset, new: Iterable[Item], texts: Mapping[str, TextDigests]
) -> Iterator[CarriedDigest]:
    """Maps what is still as the release has it. What differed from it before the upgrade differs after it."""
    for item in new:
        if (locked := release.items.get(item.id)) == old.entry(item.id).item.digest != item.digest:
            yield CarriedDigest(kind="item", release=release.id, name=item.id, old=locked, new=item.digest)
    for doc_id, (before, after) in texts.items():
        if release.documents.get(doc_id) == before:
            yield CarriedDigest(kind="document", release=release.id, name=doc_id, old=before, new=after)


def label_digests(old: TestsetReview, new: Testset) -> Iterator[CarriedDigest]:
    """Maps the digests by which an applied review knows that its label is still in force."""
    for entry in new:
        if (row := old.in_force(entry.item.id)) and row.after != (
            now := ReviewedFields.of(entry.item).digest
        ):
            yield CarriedDigest(kind="label", name=entry.item.id, old=row.after, new=now)


def task_digests(old: TestsetReview, new: TestsetReview) -> tuple[list[CarriedDigest], list[str]]:
    """Maps the tasks that offer the same passages as before. Also lists the items whose answers are lost."""
    rows, lost, today = [], set(), _tasks(new)
    for key, case in _tasks(old).items():
        task, now = case.task, today[key].task if key in today else None
        places = [carried_place(passage.excerpt.place, new.project.corpus) for passage in task.passages]
        offered = [passage.excerpt.place for passage in now.passages] if now else []
        same = len(places) == len(offered) and all(
            a and a.overlap(b) for a, b in zip(places, offered, strict=True)
        )
        if now is None or now.kind != task.kind or not same:
            lost |= {case.item_id} if case.rows and (case.layer or case.change) else set()
        elif now.seen != task.seen:
            rows.append(CarriedDigest(kind="task", name=case.item_id, old=task.seen, new=now.seen))
    return rows, sorted(lost)


def _tasks(review: TestsetReview) -> dict[tuple[str, int], Case]:
    """Every task that has answers, or may have some on a server."""
    asked = {row.item_id for row in review.ledger if row.round == review.ledger.round(row.item_id)}
    asked |= {entry.item.id for entry in review.testset if entry.item.labelled_by}
    cases = [*review.cases(asked=asked), *review.cases_before_applying(review.testset.entries)]
    return {(case.item_id, case.round): case for case in cases}
