"""One testset with its pre-labels and reviews, and the cases that they make with today's corpus.

Every review command works the same way: it opens a `TestsetReview`, asks for its cases, adds rows to the
ledger or changes items, and saves. Tasks are never stored. They are built anew from the items and the corpus,
and the task of an applied label is rebuilt from the fields that its row kept.
"""

import datetime
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from goldspan.core.anchoring.verdicts import anchor_spans
from goldspan.core.model.candidates import CANDIDATES_FILE, Prelabel
from goldspan.core.model.carried import CarriedDigest, DigestMap
from goldspan.core.model.chunk import Place
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Span
from goldspan.core.model.item import Asker, Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import REVIEWS_FILE, Kind, Review, ReviewedFields
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.model.verdict import Anchor, Judged
from goldspan.core.new_text.leads import fits
from goldspan.features.review.rules.agreement import BatchAgreement, batch_agreements
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.ledger import Ledger
from goldspan.features.review.rules.task import Excerpt, build_task
from goldspan.features.review.settings import ReviewSettings
from goldspan.services.repository.project import Project
from goldspan.services.testset.carried import carried_digests
from goldspan.services.testset.edit import Edit
from goldspan.services.testset.files import (
    DEFAULT_TESTSET,
    Testset,
    load_records,
    load_testset,
    testset_file,
    testset_names,
)
from goldspan.services.testset.recording import record
from goldspan.services.testset.resolve import Verdicts
from goldspan.services.testset.snapshots import Snapshots


class _Subject(NamedTuple):
    kind: Kind
    judged: Judged
    prelabel: Prelabel | None
    round: int


class TestsetReview:
    """A testset with its ledger and pre-labels, changed in memory until it is saved."""

    def __init__(
        self,
        project: Project,
        name: str,
        progress: Progress = no_progress,
        *,
        carried: Iterable[CarriedDigest] | None = None,
        loaded: Testset | None = None,
    ) -> None:
        self.project, self.name, self._progress = project, name, progress
        self.settings = project.settings(ReviewSettings)
        self.testset = load_testset(project, name) if loaded is None else loaded
        self.ledger = Ledger(load_records(project, testset_file(name, REVIEWS_FILE), Review))
        rows = load_records(project, testset_file(name, CANDIDATES_FILE), Prelabel)
        self.prelabels = {row.item_id: row for row in rows}
        self._carried = DigestMap(carried_digests(project, name) if carried is None else carried)
        self._loaded = list(self.ledger), dict(self.prelabels)
        self.snapshots = Snapshots(project, name)
        self._snapshots_changed = False
        self._verdicts = self._judge_by(self.snapshots.rows)

    def _judge_by(self, snapshots: Mapping[str, Snapshot]) -> Verdicts:
        def snapshot_of(entry: Entry) -> Snapshot | None:
            snapshot = snapshots.get(entry.item.id)
            return snapshot if snapshot and fits(snapshot, entry.item) else None

        return Verdicts(self.project, self._progress, snapshot_of, embeddings=True)

    def replace_snapshots(self, snapshots: Collection[Snapshot]) -> None:
        """Puts these snapshots in place of their items' own."""
        if snapshots:
            self.snapshots.rows |= {snapshot.id: snapshot for snapshot in snapshots}
            self._snapshots_changed, self._verdicts = True, self._judge_by(self.snapshots.rows)

    def confirm(self, ids: Collection[str]) -> None:
        """Records anew what the corpus says on these items, as a person has now seen what was new."""
        fresh = Snapshots(self.project, self.name)
        fresh.rows.clear()
        record(self.project, fresh, map(self.testset.entry, ids), self._progress, confirmed=True)
        self.replace_snapshots(fresh.rows.values())

    def save(self, edit: Edit) -> None:
        """Adds the files that changed to the edit."""
        edit.save(self.testset)
        if self._snapshots_changed:
            self.snapshots.save(edit, self.testset)
        if (reviews := list(self.ledger)) != self._loaded[0]:
            edit.write_records(testset_file(self.name, REVIEWS_FILE), reviews)
        if self.prelabels != self._loaded[1]:
            rows = (self.prelabels[item_id] for item_id in sorted(self.prelabels))
            edit.write_records(testset_file(self.name, CANDIDATES_FILE), rows)

    def agreements(self) -> list[BatchAgreement]:
        """How well people agreed in each batch."""
        return batch_agreements(self.name, self.ledger, self.settings)

    def batch_name(self, wanted: str | None = None) -> str:
        """The batch that new tasks join; by default it is named for today."""
        return self.ledger.batch_name(wanted or datetime.date.today().isoformat())

    def judged(self, ids: Iterable[str] | None = None) -> list[Judged]:
        """The verdicts of items that are not retired. Each version of an item is judged once."""
        entries = list(self.testset) if ids is None else [self.testset.entry(item_id) for item_id in ids]
        return self._verdicts.of(entry for entry in entries if entry.item.status != "retired")

    def all_judged(self) -> list[Judged]:
        """The verdicts of all items, retired ones too."""
        return self._verdicts.of(self.testset)

    def unlabelled(self) -> list[str]:
        """The ids of the items that wait for a label, whatever the corpus says."""
        return [entry.item.id for entry in self.testset if self._needs_label(entry.item)]

    def cases(self, ids: Collection[str] | None = None, *, asked: Collection[str] = ()) -> list[Case]:
        """The open cases, and applied ones under audit. Items in `asked` get one even if they need none."""
        subjects = {one.entry.item.id: self._subject(one) for one in self.judged(ids)}
        asked = {*asked, *self.prelabels}
        drawn = [
            row.item_id for row in self.ledger if row.event == "drawn" and (ids is None or row.item_id in ids)
        ]
        audits = {
            case.item_id: case
            for case in self.applied_cases(dict.fromkeys(drawn))
            if case.has("drawn") and (case.layer or case.change)
        }
        wanted = [
            subject
            for item_id, subject in subjects.items()
            if item_id not in audits
            and (subject.kind != "confirm" or item_id in asked or self.ledger.of(item_id, subject.round))
        ]
        built = (c for c in self._build(wanted) if c.task.kind != "confirm" or c.item_id in asked or c.rows)
        return [*built, *audits.values()]

    def applied_cases(self, ids: Iterable[str]) -> list[Case]:
        """Tasks rebuilt from what applying replaced, where the result stands and the text is as it was."""
        return [case for case in self.cases_before_applying(ids) if case.rows]

    def cases_before_applying(self, ids: Iterable[str]) -> list[Case]:
        """Tasks rebuilt from what applying replaced, where the result stands, with today's text."""
        rows = [row for item_id in ids if (row := self.in_force(item_id))]
        earlier = {row.item_id: row.snapshot for row in rows if row.snapshot}
        judged = self._judge_by(earlier).of(map(self.undone, rows))
        subjects = [_Subject(r.kind, one, r.prelabel, r.round) for r, one in zip(rows, judged, strict=True)]
        return self._build(subjects)

    def in_force(self, item_id: str) -> Review | None:
        """The row that last changed the item, unless somebody has changed its label since."""
        row, entry = self.ledger.outcome(item_id), self.testset.entries.get(item_id)
        if not (row and entry):
            return None
        digest = ReviewedFields.of(entry.item).digest
        return row if row.after in (digest, self._carried.as_stored("label", item_id, digest)) else None

    def undone(self, applied: Review) -> Entry:
        """The entry as it was before this row was applied."""
        entry = self.testset.entry(applied.item_id)
        return replace(
            entry, item=entry.item.but(**dict(applied.before or {}), **dict(applied.asked_before or {}))
        )

    def refreshed(self, cases: Sequence[Case]) -> list[Case]:
        """The same tasks, with the rows that the ledger has now."""
        rows = [
            tuple(row for row in self.ledger.of(case.item_id, case.round) if row.seen == case.task.seen)
            for case in cases
        ]
        quotes = [[quote for row in own if row.label for quote in row.label.quotes] for own in rows]
        anchors = self._anchors(quote for own in quotes for quote in own)
        fresh = []
        for case, own, given in zip(cases, rows, quotes, strict=True):
            places = ((quote, anchors[quote].place) for quote in given if anchors[quote].holds)
            quoted = {quote: self.excerpt(case.task.item.asker, place) for quote, place in places if place}
            fresh.append(replace(case, task=replace(case.task, quoted=quoted), rows=own))
        return fresh

    def excerpt(self, asker: Asker | None, place: Place) -> Excerpt:
        """Reads today's text at a place, and whether the asker may see it."""
        corpus = self.project.corpus
        page = corpus.page(place.doc_id, corpus.reading)
        return Excerpt(place, page.text_at(place), page.around(place), corpus.may_read(asker, place.doc_id))

    def _subject(self, judged: Judged) -> _Subject:
        item = judged.entry.item
        round_ = self.ledger.round(item.id)
        changed = judged.state == "review" or (judged.new_text and not self._needs_label(item))
        if changed and item.status == "ready":
            return _Subject("edited", judged, None, round_)
        return _Subject(
            "label" if self._needs_label(item) else "confirm", judged, self.prelabels.get(item.id), round_
        )

    def _needs_label(self, item: Item) -> bool:
        outcome = self.ledger.outcome(item.id)
        returned = outcome is not None and outcome.event == "returned"
        prelabelled = item.id in self.prelabels and self.prelabels[item.id].reason != "missed"
        return item.status == "draft" or (item.status == "ready" and (returned or prelabelled))

    def _build(self, subjects: Sequence[_Subject]) -> list[Case]:
        spans = [[one.span for one in s.prelabel.candidates] if s.prelabel else [] for s in subjects]
        anchors = self._anchors(span for own in spans for span in own)
        cases = []
        for (kind, judged, prelabel, round_), own in zip(subjects, spans, strict=True):
            excerpt = partial(self.excerpt, judged.entry.item.asker)
            task = build_task(kind, judged, prelabel, [anchors[span] for span in own], excerpt)
            # A task keeps its digest through an upgrade, since answers here and on servers name it.
            task = replace(task, seen=self._carried.as_stored("task", task.item.id, task.seen) or task.seen)
            cases.append(Case(task, round_, (), self.settings))
        return self.refreshed(cases)

    def _anchors(self, spans: Iterable[Span]) -> dict[Span, Anchor]:
        distinct = list(dict.fromkeys(spans))
        return dict(zip(distinct, anchor_spans(distinct, self.project.corpus, self._progress), strict=True))


def open_reviews(
    project: Project, testset: str | None, progress: Progress = no_progress
) -> list[TestsetReview]:
    """Loads the review of the named testset, or of each.

    The corpus is read afresh, since people edit it while a review runs.
    """
    project = Project(project.root)
    names = [testset] if testset else testset_names(project) or [DEFAULT_TESTSET]
    return [TestsetReview(project, name, progress) for name in names]


def review_of(reviews: Sequence[TestsetReview], item_id: str) -> TestsetReview:
    """The review whose testset has the item. An id that none has, or several, is refused."""
    containing = [review for review in reviews if item_id in review.testset.entries]
    if len(containing) > 1:
        cause = f"the id appears in the testsets {' and '.join(review.name for review in containing)}"
        raise InputError.of("usage", cause, "Choose one with --testset.", item_id=item_id)
    review = (containing or reviews)[0]
    review.testset.entry(item_id)
    return review
