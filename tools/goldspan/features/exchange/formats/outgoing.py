"""What every writer is given: the items that hold today, with their passages and chunks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from goldspan.core.model.chunk import Chunk
from goldspan.core.model.item import Item, Split

SCORED_PARTS = (
    "history",
    "asker",
    "expected_behavior",
    "ground_truth_answer",
    "key_points",
    "forbidden_claims",
    "alternatives",
    "documents",
)
"""What decides how an item is asked or scored, beside its question and its quotes."""


def scored_parts(item: Item) -> list[str]:
    """Lists those of `SCORED_PARTS` that the item has."""
    values = dict(item) | {
        "expected_behavior": item.expected_behavior != "answer",
        "alternatives": any(entry.alternatives for entry in item.evidence),
        "documents": item.gold_documents,
    }
    return [name for name in SCORED_PARTS if values[name]]


@dataclass(frozen=True)
class GoldItem:
    """An item with today's passages and chunks.

    What a refusal's asker must not see is not relevant, so it has no passages or chunks here.
    """

    item: Item
    split: Split
    passages: list[tuple[str, str]]
    """The document and today's text of each evidence entry."""
    cover: list[str]
    """A smallest set of chunks that holds the evidence."""
    relevant: list[str]
    """Every chunk that overlaps the evidence or an alternative."""

    def labels(self) -> dict[str, Any]:
        """Returns the item's id and labels, for another tool's metadata."""
        names = {"id", "expected_behavior", "query_type", "difficulty", "hallucination_risk", "labelled_by"}
        fields = self.item.model_dump(mode="json", include=names | {"history", "asker", "tags"})
        return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True)
class ExportSet:
    """The items to export, and the corpus's chunks."""

    testset: str
    items: list[GoldItem]
    chunks: Callable[[], Iterator[tuple[Chunk, str]]]
    """Every chunk of the corpus, with its text."""

    @property
    def ids(self) -> list[str]:
        """The ids of the items."""
        return [one.item.id for one in self.items]
