"""What a change did to one testset, for its reviewer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from goldspan.core.model.release import Release, differences
from goldspan.core.model.verdict import Judged, NewTextKind
from goldspan.features.check.comparison import TestsetChange, unless_broken
from goldspan.features.check.rules.changes import ItemChange, Shift, item_change, shifts, shown
from goldspan.features.check.rules.effects import Effect, effect
from goldspan.features.check.withheld import WithheldItems
from goldspan.features.review import diagnose
from goldspan.services.testset.releases import read_releases


@dataclass(frozen=True)
class Arrival:
    """A new passage that bears on an item."""

    id: str
    question: str
    doc_id: str
    line: int
    text: str
    kind: NewTextKind
    reason: str


@dataclass(frozen=True)
class SharedCause:
    """One change to the documents that sends several items to review."""

    id: str
    label: str
    items: list[str]
    changed_answers: int
    """For how many of them the answer probably changes."""


@dataclass(frozen=True)
class Summary:
    """A change to one testset: its items, its corpus and its releases. False if there is none."""

    testset: str
    items: list[ItemChange]
    distribution: list[Shift]
    documents: int
    """How many were added, removed or edited."""
    effects: list[Effect]
    answered: list[Arrival]
    """The best new passage of each `abstain` item that has one."""
    releases: list[str]
    new_text: list[Arrival]
    """The new passages of all items, conflicts first."""
    causes: list[SharedCause]
    """The largest first."""

    def __bool__(self) -> bool:
        return bool(self.items or self.documents or self.releases)


def summarise(comparison: TestsetChange, withheld: WithheldItems) -> Summary:
    """Describes a change, leaving out the text that must be withheld."""
    old, new = comparison.old.entries, comparison.new.entries
    hidden = withheld.items(comparison.changed)
    arrivals = sorted(_arrivals(comparison, withheld), key=lambda one: (one.kind != "conflict", one.id))
    best = {one.id: one for one in reversed(arrivals) if new[one.id].item.expected_behavior == "abstain"}
    effects = _effects(comparison, withheld)
    return Summary(
        comparison.new.name,
        [item_change(old.get(key), new.get(key), withhold=key in hidden) for key in comparison.changed],
        list(shifts(old, new)),
        len(comparison.revisions.documents),
        effects,
        [best[key] for key in sorted(best)],
        list(_releases(comparison)),
        arrivals,
        _causes(comparison, effects, withheld),
    )


def _causes(comparison: TestsetChange, effects: list[Effect], withheld: WithheldItems) -> list[SharedCause]:
    ids = [one.id for one in effects if one.outcome == "review"]
    diagnoses = dict(
        zip(
            ids,
            diagnose(comparison.revisions.new.of(map(comparison.new.entries.__getitem__, ids))),
            strict=True,
        )
    )
    touched = defaultdict(list)
    for key, diagnosis in diagnoses.items():
        for cause in diagnosis.causes:
            touched[cause].append(key)
    hidden, shared = withheld.items(ids), []
    for cause, keys in ((cause, keys) for cause, keys in touched.items() if len(keys) > 1):
        # A label says no more than the evidence of any one of its items.
        label = shown(cause.label, withhold=hidden.issuperset(keys))
        changed = sum(diagnoses[key].impact.changes_answer for key in keys)
        shared.append(SharedCause(cause.id, label, keys, changed))
    return sorted(shared, key=lambda one: (-len(one.items), one.id))


def _effects(comparison: TestsetChange, withheld: WithheldItems) -> list[Effect]:
    revisions, new = comparison.revisions, comparison.new.entries
    waiting = {one.entry.item.id for one in comparison.waiting}
    cited = [
        e
        for e in comparison.old.entries.values()
        if e.item.status == "ready" and (revisions.may_affect(e) or e.item.id in waiting)
    ]
    before: list[Judged] = []
    with unless_broken():
        before = revisions.old.of(cited)
    if not before:
        return []
    ids = [entry.item.id for entry in cited]
    after = revisions.new.of(cited)
    now = {one.entry.item.id: one for one in revisions.new.of(new[key] for key in ids if key in new)}
    hidden = withheld.items(ids)
    found = (
        effect(old, judged, now.get(key), withhold=key in hidden)
        for key, old, judged in zip(ids, before, after, strict=True)
    )
    return sorted(
        filter(None, found), key=lambda one: (one.outcome != "review", one.outcome != "mended", one.id)
    )


def _arrivals(comparison: TestsetChange, withheld: WithheldItems) -> Iterator[Arrival]:
    """The new text that the change brings, without what the base has waiting already."""
    judged = [one for one in (*comparison.waiting, *comparison.answered) if one.new_text]
    ids, old = [one.entry.item.id for one in judged], comparison.old.entries
    waited: set[tuple[str, str]] = set()
    with unless_broken():
        before = comparison.revisions.old.of(old[key] for key in ids if key in old)
        waited = {(one.entry.item.id, new.text) for one in before for new in one.new_text}
    hidden, corpus = withheld.items(ids), comparison.new.project.corpus
    for item, new in ((one.entry.item, new) for one in judged for new in one.new_text):
        if (item.id, new.text) not in waited:
            doc_id, start, _ = new.place
            withhold = item.id in hidden or withheld.document(doc_id)
            question, text = (shown(text, withhold=withhold) for text in (item.question, new.text))
            line = corpus.text(doc_id).count("\n", 0, start) + 1
            yield Arrival(item.id, question, doc_id, line, text, new.kind, new.reason)


def _releases(comparison: TestsetChange) -> Iterator[str]:
    old, new = (
        {r.id: r for r in read_releases(s.project, s.name)[0]} for s in (comparison.old, comparison.new)
    )
    for version, kind in differences(*({key: dict(r) for key, r in side.items()} for side in (old, new))):
        if kind == "added":
            yield _described(new[version])
        elif kind == "changed" and old[version].status != new[version].status:
            yield f"{version} goes from {old[version].status} to {new[version].status}"
        else:
            yield f"{version} was {kind}"


def _described(release: Release) -> str:
    replaces = f", and supersedes {', '.join(release.supersedes)}" if release.supersedes else ""
    return f"{release.id} is new and {release.status}, with a holdout of {release.size:,}{replaces}"
