"""The list of items that every page has. The browser builds it from these values, a few rows at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from goldspan.core.model.item import Asker, Turn

Tone = Literal[
    "plain", "good", "bad", "doubt", "ingestion", "retrieval", "generation", "behavior", "permission"
]
Mark = Literal["evidence", "removed", "added"]


class Badge(NamedTuple):
    """A word or two on a colour."""

    text: str
    tone: Tone = "plain"


HIGH_RISK = Badge("high risk", "bad")
CONFIDENTIAL = "Its text is confidential."


class ShownPassage(NamedTuple):
    """Some text of a document, or the reason why it is not shown."""

    source: str
    text: str = ""
    marks: Sequence[tuple[int, int, Mark]] = ()
    """Ranges of `text`, in order and apart, in code points."""
    absent: str = ""
    label: str = ""
    badges: Sequence[Badge] = ()
    folded: bool = False
    """Only its first line shows until it is opened."""


class ItemPart(NamedTuple):
    """What stands under one heading of an open item. A part with no content is left out."""

    heading: str
    lines: Sequence[str | None] = ()
    passages: Sequence[ShownPassage] = ()
    facts: Sequence[tuple[str, str]] = ()
    searched: bool = False
    """Whether the search looks here. It should find the team's words, and not the page's own."""


class PageItem(NamedTuple):
    """One row of the list, and what it shows once it is open."""

    id: str
    title: str
    status: Badge
    badges: Sequence[Badge]
    filters: Mapping[str, Sequence[str]]
    """From each field that the list can be filtered by to the item's values."""
    columns: Sequence[Sequence[ItemPart]]


def asking_parts(history: Sequence[Turn], asker: Asker | None) -> Iterator[ItemPart]:
    """Yields what a question depends on: the earlier turns, and who asks."""
    yield ItemPart("Earlier turns", facts=[(turn.role, turn.content) for turn in history], searched=True)
    if asker:
        scopes = f"may read {', '.join(asker.scopes)}" if asker.scopes else "has no scopes"
        yield ItemPart("Asker", [f"{asker.role or 'Somebody'}, who {scopes}"])


def items_data(items: Sequence[PageItem]) -> dict[str, object]:
    """Packs the items for `page.js`. A passage that many items have is stored once."""
    passages: dict[tuple[str, str, str], int] = {}

    def packed(part: ItemPart) -> list[object]:
        shown = [
            [
                passages.setdefault((p.source, p.text, p.absent), len(passages)),
                p.label,
                p.marks,
                p.badges,
                +p.folded,
            ]
            for p in part.passages
        ]
        return [part.heading, [line for line in part.lines if line], shown, part.facts, +part.searched]

    def filled(parts: Sequence[ItemPart]) -> list[list[object]]:
        return [packed(part) for part in parts if any(part.lines) or part.passages or part.facts]

    fields = list(dict.fromkeys(field for item in items for field, values in item.filters.items() if values))
    rows = [
        [
            item.id,
            item.title,
            item.status,
            item.badges,
            [item.filters.get(field, ()) for field in fields],
            list(filter(None, map(filled, item.columns))),
        ]
        for item in items
    ]
    return {"fields": fields, "items": rows, "passages": list(passages)}
