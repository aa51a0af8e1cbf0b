"""What a change did to a testset's items and to their make-up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Split
from goldspan.core.model.record import json_line
from goldspan.core.model.release import differences
from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.core.text.redaction import Redactor
from goldspan.features.check.rules.coverage import distribution

WITHHELD = "(withheld)"
# Fields that say nothing of what is asked or answered.
_HARMLESS = frozenset(
    {*DIMENSIONS, "split", "status", "attack", "labelled_by", "created_at", "derived_from", "distinct_from"}
)
Kind = Literal["added", "changed", "retired", "removed"]


@dataclass(frozen=True)
class FieldChange:
    """One field before and after, as it may be shown."""

    field: str
    old: str
    new: str


@dataclass(frozen=True)
class ItemChange:
    """What a change did to one item."""

    id: str
    kind: Kind
    split: Split
    fields: list[FieldChange]


@dataclass(frozen=True)
class Shift:
    """The ready items of one kind, before and after."""

    field: str
    value: str
    old: int
    new: int


def changed_ids(old: Mapping[str, Entry], new: Mapping[str, Entry]) -> list[str]:
    """The ids of the items that were added, edited, moved or removed."""
    # Tuples compare by identity first, and lines that did not change share their item.
    before, after = ({key: (e.split, e.item) for key, e in entries.items()} for entries in (old, new))
    return [key for key, _ in differences(before, after)]


def item_change(old: Entry | None, new: Entry | None, *, withhold: bool) -> ItemChange:
    """Compares two versions of an item field by field. `withhold` hides the text."""
    entry = new or old
    assert entry is not None
    before, after = _fields(old), _fields(new)
    fields = []
    for name in {**after, **before}:
        if name != "id" and before.get(name) != after.get(name):
            texts = [_as_text(name, side, entry) for side, entry in ((before, old), (after, new))]
            if name == "evidence" and texts[0] == texts[1]:
                texts[1] += " (pinned again)"
            hidden = withhold and name not in _HARMLESS
            fields.append(FieldChange(name, *(shown(text, withhold=hidden) for text in texts)))
    return ItemChange(entry.item.id, _kind(old, new), entry.split, fields)


def shown(text: str, *, withhold: bool) -> str:
    """The text as a summary may give it: withheld, or else without personal data."""
    return WITHHELD if text and withhold else Redactor({}).redact([text])[0]


def _kind(old: Entry | None, new: Entry | None) -> Kind:
    if old is None or new is None:
        return "removed" if old else "added"
    return "retired" if new.item.status == "retired" != old.item.status else "changed"


def _fields(entry: Entry | None) -> dict[str, Any]:
    return {} if entry is None else {**entry.item.for_readers(), "split": entry.split}


def _as_text(name: str, fields: dict[str, Any], entry: Entry | None) -> str:
    if entry is None or name == "split":
        return str(fields.get(name, ""))
    value = getattr(entry.item, name)
    if name == "evidence":
        return "; ".join(" or ".join(f'{s.doc_id}: "{s.quote}"' for s in one.spans) for one in value)
    if name == "history":
        return " / ".join(f"{turn.role}: {turn.content}" for turn in value)
    if isinstance(value, tuple):
        return "; ".join(map(str, value))
    if isinstance(value, str):
        return value
    return json_line(fields[name]).strip() if name in fields else ""


def shifts(old: Mapping[str, Entry], new: Mapping[str, Entry]) -> Iterator[Shift]:
    """Counts every kind of item before and after, in the fields whose counts moved."""
    before, after = _counts(old), _counts(new)
    for field in before:
        if before[field] != after[field]:
            for value in sorted({*before[field], *after[field]}):
                yield Shift(field, value, before[field].get(value, 0), after[field].get(value, 0))


def _counts(entries: Mapping[str, Entry]) -> dict[str, dict[str, int]]:
    ready = [entry for entry in entries.values() if entry.item.status == "ready"]
    return {"split": dict(Counter(e.split for e in ready)), **distribution([entry.item for entry in ready])}
