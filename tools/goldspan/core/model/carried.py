"""The map from the digests that were stored before an upgrade to those that mean the same after it."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from goldspan.core.model.record import Record

Digested = Literal["item", "document", "task", "label"]


class CarriedDigest(Record):
    """A row of `upgraded-digests.jsonl`."""

    kind: Digested = Field(description="A release's item or document; a review's `seen` or its `after`.")
    release: str | None = Field(None, description="The release that has the old digest.")
    name: str = Field(description="The item's id, or the doc_id.")
    old: str | None = Field(None, description="Absent for a file that was no document.")
    new: str


class DigestMap:
    """The rows of one testset, for looking up."""

    def __init__(self, rows: Iterable[CarriedDigest] = ()) -> None:
        self._old = {(row.kind, row.release, row.name, row.new): row.old for row in rows}

    def as_stored(self, kind: Digested, name: str, digest: str, release: str | None = None) -> str | None:
        """Gives today's digest as it was before the upgrade. One that the map lacks stays as it is."""
        return self._old.get((kind, release, name, digest), digest)
