"""Items as they stand against today's corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from goldspan.api.arguments import ItemFilter
from goldspan.api.views import Row, Rows, Viewable, clipped, data_frame
from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item, Split
from goldspan.core.model.record import did_you_mean
from goldspan.core.model.verdict import NewTextKind, State, Verdict
from goldspan.services.testset.files import Testset
from goldspan.services.testset.resolve import Resolved

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class ResolvedEvidence:
    """A quote with its `verdict`, and its place, `text` and `chunk_ids` today.

    Under review, the place is a proposal, or None where there is none.
    """

    quote: str
    verdict: Verdict
    reason: str
    doc_id: str | None
    start_char: int | None
    end_char: int | None
    text: str | None
    chunk_ids: list[str]
    alternatives: tuple["ResolvedEvidence", ...] = ()


@dataclass(frozen=True)
class NewPassage:
    """Text that has arrived since an item was recorded. Its `kind` is `conflict` or `lead`."""

    doc_id: str
    start_char: int
    end_char: int
    reason: str
    kind: NewTextKind
    found_by: str
    text: str


@dataclass(frozen=True, repr=False)
class ResolvedItem(Viewable):
    """An item with its `split`, its `state` (`ok` or `review`), the `reasons` for it, and today's chunks.

    Every other field of `Item`, such as `tags`, is an attribute too. `item` is the record as it is stored.
    """

    id: str
    question: str
    split: Split
    state: State
    reasons: list[str]
    evidence: tuple[ResolvedEvidence, ...]
    ground_truth_chunk_ids: list[str]
    item: Item
    _row: Row

    def __getattr__(self, name: str) -> Any:
        if name in Item.model_fields:
            return getattr(self.item, name)
        if name.startswith("_") or name not in self._row:
            raise AttributeError(f"an item has no field {name!r}")
        return self._row[name]

    @property
    def new_text(self) -> list[NewPassage]:
        """The new passages that bear on the item, best first."""
        return [NewPassage(**row) for row in self._row["new_text"]]

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives the item as one row."""
        return data_frame([self._row])

    def _summary(self) -> str:
        return f"{self.id} ({self.split}, {self.state}): {clipped(self.question)}"

    def _table(self) -> Sequence[Row]:
        return [{"doc_id": one.doc_id, "quote": one.quote, "verdict": one.verdict} for one in self.evidence]


def resolved_item(resolved: Resolved) -> ResolvedItem:
    """Wraps the row that the remap stage writes for an item."""
    row, entry = resolved.row(), resolved.judged.entry
    return ResolvedItem(
        row["id"],
        row["question"],
        row["split"],
        row["state"],
        row["reasons"],
        tuple(map(_evidence, row["evidence"])),
        row["ground_truth_chunk_ids"],
        entry.item,
        row,
    )


def item_rows(resolved: Sequence[Resolved]) -> Rows[ResolvedItem]:
    """Lists resolved items."""
    return Rows(map(resolved_item, resolved), "item", _row_of, ("id", "split", "state", "question"))


def _row_of(item: ResolvedItem) -> Row:
    return item._row


def _evidence(row: Row) -> ResolvedEvidence:
    own = {field.name: row[field.name] for field in fields(ResolvedEvidence) if field.name != "alternatives"}
    return ResolvedEvidence(**own, alternatives=tuple(map(_evidence, row.get("alternatives", ()))))


def chosen_entries(testset: Testset, wanted: ItemFilter) -> list[Entry]:
    """Picks entries, in order of id. A tag that no item has is an error, since it is likely mistyped."""
    tags = sorted({tag for entry in testset for tag in entry.item.tags})
    if unknown := [tag for tag in wanted.tag if tag not in tags]:
        remedy = f"{did_you_mean(unknown[0], tags)}Known: {', '.join(tags) or 'none'}."
        raise InputError.of("unknown-tag", f"no item has the tag `{unknown[0]}`", remedy)
    return sorted((entry for entry in testset if _matches(entry, wanted)), key=lambda entry: entry.item.id)


def _matches(entry: Entry, wanted: ItemFilter) -> bool:
    item = entry.item
    return (
        (not wanted.split or entry.split in wanted.split)
        and (not wanted.tag or any(tag in wanted.tag for tag in item.tags))
        and (not wanted.risk or item.hallucination_risk in wanted.risk)
        and (not wanted.status or item.status in wanted.status)
    )
