"""A three-way merge of records by key, and within a record by field."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Row = dict[str, Any]


class Conflict(NamedTuple):
    """Both sides, each with the other's changes that do not clash. None where a side deleted the record."""

    ours: Row | None
    theirs: Row | None

    @property
    def cause(self) -> str:
        """Names the fields in which the sides differ."""
        if self.ours is None or self.theirs is None:
            return "one branch deleted it, and the other changed it"
        names = (name for name in self.ours | self.theirs if self.ours.get(name) != self.theirs.get(name))
        return f"the branches differ in {', '.join(map(repr, names))}"


def merge_rows(
    base: Mapping[str, Row], ours: Mapping[str, Row], theirs: Mapping[str, Row]
) -> list[Row | Conflict]:
    """Merges both sides' changes to the base, in the order of the keys."""
    merged = (_merge(base.get(key), ours.get(key), theirs.get(key)) for key in sorted({*ours, *theirs}))
    return [row for row in merged if row is not None]


def merge_snapshots(
    base: Mapping[str, Row], ours: Mapping[str, Row], theirs: Mapping[str, Row]
) -> list[Row | Conflict]:
    """Merges snapshots, which never conflict, since nobody could settle fingerprints by hand.

    Where both sides dismissed passages, all stay dismissed. Where they recorded an item apart, one record is
    taken whole, and what only the other knew may come up as new.
    """
    merged = (
        _merge_snapshot(base.get(key), ours.get(key), theirs.get(key)) for key in sorted({*ours, *theirs})
    )
    return [row for row in merged if row is not None]


def _merge_snapshot(base: Row | None, ours: Row | None, theirs: Row | None) -> Row | None:
    if base in (ours, theirs):
        return theirs if ours == base else ours
    if ours is None or theirs is None:
        return ours or theirs
    if ours.get("corpus") != theirs.get("corpus") or ours.get("words") != theirs.get("words"):
        return theirs if base and ours.get("corpus") == base.get("corpus") else ours
    copies = [side.get("copies", {}) for side in (ours, theirs)]
    both = {
        "known": sorted({*ours.get("known", ()), *theirs.get("known", ())}),
        "copies": {
            key: sorted({mark for side in copies for mark in side.get(key, ())})
            for key in sorted(copies[0] | copies[1])
        },
    }
    return ours | theirs | {name: value for name, value in both.items() if value}


def _merge(base: Row | None, ours: Row | None, theirs: Row | None) -> Row | Conflict | None:
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    # Two records that were added under one id need not be one item, so their fields are not mixed.
    if base is None or ours is None or theirs is None:
        return Conflict(ours, theirs)
    both = Conflict(_with_changes(ours, base, theirs), _with_changes(theirs, base, ours))
    return both.ours if both.ours == both.theirs else both


def _with_changes(own: Row, base: Row, other: Row) -> Row:
    sources = {name: other if own.get(name) == base.get(name) else own for name in {**own, **other}}
    return {name: source[name] for name, source in sources.items() if name in source}
