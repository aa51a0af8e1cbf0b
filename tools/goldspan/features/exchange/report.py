"""What an import did with every row."""

from dataclasses import dataclass, field

from goldspan.features.exchange.formats.incoming import LeftOut


@dataclass
class Imported:
    """What an import did.

    Every row is in one of `added`, `updated`, `known`, `left_out` and `refused`.
    """

    testset: str
    rows: int = 0
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    """The testset has these already."""
    left_out: list[LeftOut] = field(default_factory=list)
    refused: list[LeftOut] = field(default_factory=list)
    """A spreadsheet's edits that were not made."""
    drafts: list[str] = field(default_factory=list)
    """Those of `added` that are drafts."""
    unanchored: list[LeftOut] = field(default_factory=list)
    """The quotes of added items that have no place in the corpus."""
    remarks: list[LeftOut] = field(default_factory=list)
    """Cells of imported rows that were set aside, or read in a way that a person should check."""
    documents: list[str] = field(default_factory=list)
    """Written to the corpus."""
    notes: list[str] = field(default_factory=list)
    dry_run: bool = False
