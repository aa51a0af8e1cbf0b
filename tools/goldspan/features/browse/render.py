"""The listed items as text and as JSON."""

from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.core.text.messages import counted
from goldspan.features.browse.listing import Listing
from goldspan.features.browse.rules.filters import ListedItem
from goldspan.services.terminal.sections import ReportSection, as_text

_TEXTS = ("question", "ground_truth_answer")


def listing_text(listing: Listing) -> str:
    """Gives each item one line."""
    rows = [
        [
            one.item.id,
            one.judged.entry.split,
            one.state + ", waiting" * (bool(one.waits_for) and one.state == "ok"),
            one.item.query_type or "-",
            one.item.hallucination_risk or "-",
            "(hidden)" if listing.hides(one) else one.item.question,
        ]
        for one in listing.items
    ]
    return as_text([ReportSection(header=["id", "split", "state", "type", "risk", "question"], rows=rows)])


def listing_note(listing: Listing) -> str:
    """Counts the items, and says what was held back."""
    note = f"{len(listing.items):,} of {counted(listing.total, 'item')}."
    if listing.unsearched or any(map(listing.hides, listing.items)):
        note += f" The holdout is {'searched' if listing.unsearched else 'shown'} only with --split holdout."
    return note


def listing_json(listing: Listing) -> dict[str, object]:
    """Gives the listing as `--format json` prints it."""
    return {"total": listing.total, "items": [_row(one, listing.hides(one)) for one in listing.items]}


def _row(one: ListedItem, hidden: bool) -> dict[str, object]:
    return {
        "id": one.item.id,
        "split": one.judged.entry.split,
        "state": one.state,
        "waits_for": one.waits_for,
        **{name: None if hidden else getattr(one.item, name) for name in _TEXTS},
        **{name: getattr(one.item, name) for name in DIMENSIONS},
        "tags": one.item.tags,
        "documents": one.documents,
    }
