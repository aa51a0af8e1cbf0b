"""Warnings about documents: what could not be read of them, and changed date lines. Each is given once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding, InputError
from goldspan.features.check.comparison import Revisions, TestsetChange, unless_broken
from goldspan.services.testset.contents import TestsetContents
from goldspan.services.testset.remarks import remark_warnings
from goldspan.services.testset.resolve import Verdicts


def of_corpus(verdicts: Verdicts, testsets: Sequence[TestsetContents]) -> Iterator[Finding]:
    """Looks at every document. The manifest stage is what reports one that cannot be read."""
    corpus = verdicts.project.corpus
    for doc_id in corpus.doc_ids:
        with suppress(InputError):
            yield from corpus.warnings(doc_id)
    yield from corpus.supersedes_warnings()
    yield from remark_warnings(verdicts.of(_ready(testsets)))


def of_change(revisions: Revisions, changes: Sequence[TestsetChange], *, upgrades: bool) -> Iterator[Finding]:
    """Looks at the documents that a change touches. Raises on one that would stop the base's pipeline."""
    corpus = revisions.new.project.corpus
    for doc_id in corpus.doc_ids:
        if doc_id in revisions.documents or (upgrades and not corpus.readers.is_own_text(doc_id)):
            yield from corpus.warnings(doc_id)
    yield from corpus.supersedes_warnings() if revisions.documents else ()
    # The base's pins, so that pinning again in the same change does not hide the new date from its reviewer.
    cited = list(filter(revisions.may_affect, _ready([change.old for change in changes])))
    found, known = remark_warnings(revisions.new.of(cited)), []
    with unless_broken():
        known = remark_warnings(revisions.old.of(cited)) if found else []
    yield from (finding for finding in found if finding not in known)


def _ready(testsets: Sequence[TestsetContents]) -> list[Entry]:
    return [entry for one in testsets for entry in one.entries.values() if entry.item.status == "ready"]
