"""A three-way merge of records by key, and within a record by field."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Row = dict[str, Any]


class Conflict(NamedTuple):
    """Both sides, each with the other's changes that do not clash. None where a side deleted the record."""

    ours: Row | None
    theirs: Row | None


def merge_rows(
    base: Mapping[str, Row], ours: Mapping[str, Row], theirs: Mapping[str, Row]
) -> list[Row | Conflict]:
    """Merges both sides' changes to the base, in the order of the keys."""
    merged = (_merge(base.get(key), ours.get(key), theirs.get(key)) for key in sorted({*ours, *theirs}))
    return [row for row in merged if row is not None]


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
