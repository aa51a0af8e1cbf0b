"""Adding new items: the one way in for `add`, imports, logs and synthesis."""

from collections.abc import Sequence
from dataclasses import dataclass

from goldspan.core.anchoring.pinning import Unpinnable
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item, Split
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
    return outcome


def _without(item: Item, failures: list[tuple[Span, Unpinnable]]) -> Item:
    entries = [[span for span in entry.spans if span.context] for entry in item.evidence]
    return item.but(
        evidence=[Evidence.of(*spans) for spans in entries if spans],
        unanchored=[*item.unanchored, *(span.quote for span, _ in failures)],
        status=item.status if all(entries) else "draft",
    )
