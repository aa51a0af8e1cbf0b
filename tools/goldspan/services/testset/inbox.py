"""Adding new items: the one way in for `add`, imports, logs and synthesis."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from goldspan.core.anchoring.pinning import Unpinnable
from goldspan.core.model.errors import warn_user
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item, Split
from goldspan.core.text.messages import first_few
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.pin import pin_items
from goldspan.services.testset.recording import save_recorded


@dataclass(frozen=True)
class AddedItems:
    """Item ids, by what became of them."""

    added: list[str]
    drafts: list[str]
    """Those of `added` that are drafts."""
    known: list[str]
    """Left out: the testset, or an earlier item of this batch, has the id."""


def add_items(project: Project, name: str, items: Sequence[Item], split: Split = "inbox") -> AddedItems:
    """Pins, records and adds the items whose ids are new, so a second run adds nothing.

    A quote that cannot be pinned moves to `unanchored`. An item that so loses an entry is a draft.
    """
    known = load_testset(project, name, create=True).entries
    results = iter(pin_items(project, [item for item in items if item.id not in known]))
    outcome = AddedItems([], [], [])
    with editing(project) as edit:
        testset = load_testset(project, name, create=True)
        for item in items:
            result = None if item.id in known else next(results)
            if result is None or item.id in testset.entries:
                outcome.known.append(item.id)
                continue
            item = _without(*result) if result.failures else result.item
            # Drafts are not split, so they wait in the inbox whatever was asked for.
            testset.put(item, "inbox" if item.status == "draft" else split)
            outcome.added.append(item.id)
            if item.status == "draft":
                outcome.drafts.append(item.id)
        save_recorded(project, edit, testset, outcome.added)
    _warn_of_superseded(project, [testset.entry(item_id).item for item_id in outcome.added])
    return outcome


def _warn_of_superseded(project: Project, items: Sequence[Item]) -> None:
    """Says which new items wait for review from the start, as they quote a document that is replaced."""
    citing: defaultdict[str, list[str]] = defaultdict(list)
    # Format 1 knows no editions.
    for item in items if project.format_version > 1 else ():
        for doc_id in {span.doc_id for span in item.spans()} & project.corpus.successors.keys():
            citing[doc_id].append(item.id)
    for doc_id, ids in sorted(citing.items()):
        newer = ", ".join(project.corpus.successors[doc_id])
        cause = f"it is superseded by {newer}, so the new evidence of {first_few(ids)} waits for review"
        remedy = "`goldspan review start` moves it to the new edition, or keeps it in the old one on purpose."
        warn_user("document-superseded", cause, remedy, file=f"corpus/{doc_id}")


def _without(item: Item, failures: list[tuple[Span, Unpinnable]]) -> Item:
    entries = [[span for span in entry.spans if span.context] for entry in item.evidence]
    return item.but(
        evidence=[Evidence.of(*spans) for spans in entries if spans],
        unanchored=[*item.unanchored, *(span.quote for span, _ in failures)],
        status=item.status if all(entries) else "draft",
    )
