"""An item, and where it stands in its testset."""

from dataclasses import dataclass

from goldspan.core.model.errors import Finding, Severity
from goldspan.core.model.item import Item, Split


@dataclass(frozen=True)
class Entry:
    """An item with its testset, its split and its line in that split's file."""

    item: Item
    testset: str
    split: Split
    line: int | None = None

    @property
    def file(self) -> str:
        """The path of the item's file, from the repository's root."""
        return split_path(self.testset, self.split)

    def finding(self, code: str, message: str, remedy: str, severity: Severity = "error") -> Finding:
        """A finding that points at this item."""
        return Finding(code, message, remedy, self.file, self.line, self.item.id, severity)


def split_path(testset: str, split: Split) -> str:
    """The path of a split's file, from the repository's root."""
    return f"testsets/{testset}/{split}.jsonl"
