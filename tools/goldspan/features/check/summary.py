"""What a change did to one testset, for its reviewer."""

from collections.abc import Iterator
from dataclasses import dataclass

from goldspan.core.model.release import Release, differences
from goldspan.core.model.verdict import Judged
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.core.text.sentences import sentences
from goldspan.features.check.comparison import Revisions, TestsetChange, unless_broken
from goldspan.features.check.rules.answered import NewPassage, OpenQuestions, new_passages, paragraphs
from goldspan.features.check.rules.changes import ItemChange, Shift, item_change, shifts, shown
from goldspan.features.check.rules.effects import Effect, effect
from goldspan.features.check.withheld import WithheldItems
from goldspan.services.testset.releases import read_releases


@dataclass(frozen=True)
class Answered:
    """An `abstain` item, and the new text that seems to answer it."""

    id: str
    question: str
    doc_id: str
    line: int
    text: str


@dataclass(frozen=True)
class Summary:
    """A change to one testset: its items, its corpus and its releases. False if there is none."""

    testset: str
    items: list[ItemChange]
    distribution: list[Shift]
    documents: int
    """How many were added, removed or edited."""
    effects: list[Effect]
    answered: list[Answered]
    releases: list[str]

    def __bool__(self) -> bool:
        return bool(self.items or self.documents or self.releases)


def summarise(comparison: TestsetChange, withheld: WithheldItems) -> Summary:
    """Describes a change, leaving out the text that must be withheld."""
    old, new = comparison.old.entries, comparison.new.entries
    hidden = withheld.items(comparison.changed)
    return Summary(
        comparison.new.name,
        [item_change(old.get(key), new.get(key), withhold=key in hidden) for key in comparison.changed],
        list(shifts(old, new)),
        len(comparison.revisions.documents),
        _effects(comparison, withheld),
        list(_answered(comparison, withheld)),
        list(_releases(comparison)),
    )


def _effects(comparison: TestsetChange, withheld: WithheldItems) -> list[Effect]:
    revisions, new = comparison.revisions, comparison.new.entries
    cited = [
        e for e in comparison.old.entries.values() if e.item.status == "ready" and revisions.may_affect(e)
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


def _answered(comparison: TestsetChange, withheld: WithheldItems) -> Iterator[Answered]:
    entries = comparison.new.entries
    asking = [
        e for e in entries.values() if e.item.expected_behavior == "abstain" and e.item.status == "ready"
    ]
    if not asking or not comparison.revisions.documents:
        return
    questions, corpus = OpenQuestions(asking), comparison.new.project.corpus
    best: dict[str, tuple[float, str, NewPassage]] = {}
    for doc_id, passage in _new_text(comparison.revisions):
        for entry, share in questions.answered_by(passage):
            if share > best.get(entry.item.id, (0,))[0] and corpus.may_read(entry.item.asker, doc_id):
                best[entry.item.id] = share, doc_id, passage
    hidden = withheld.items(list(best))
    for key, (_, doc_id, passage) in sorted(best.items()):
        withhold = key in hidden or withheld.document(doc_id)
        question, text = (shown(t, withhold=withhold) for t in (entries[key].item.question, passage.text))
        yield Answered(key, question, doc_id, passage.line, text)


def _new_text(revisions: Revisions) -> Iterator[tuple[str, NewPassage]]:
    """Sentences that stood in none of the changed documents before, so that a move adds nothing."""
    old, new = revisions.old.project.corpus, revisions.new.project.corpus
    added = [doc_id for doc_id in sorted(revisions.documents) if doc_id in new]
    known: set[str] = set()
    for doc_id in (doc_id for doc_id in revisions.documents if doc_id in old):
        with unless_broken():
            text = old.text(doc_id)
            # Opening a document to more readers is as good as adding it.
            if doc_id not in new or old.scopes(doc_id) == new.scopes(doc_id):
                known |= paragraphs(text)
    gone = set(known)
    for doc_id in added:
        gone -= paragraphs(new.text(doc_id))
    gists = {letters_and_numbers(sentence) for paragraph in gone for sentence in sentences(paragraph)}
    for doc_id in added:
        yield from ((doc_id, passage) for passage in new_passages(new.text(doc_id), known, gists))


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
