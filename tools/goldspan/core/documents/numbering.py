"""The headings and lists that people type by hand, in a document of any kind.

Marks that count up in one style form a series. A series of titles with text below them is headings, and any
other is a list. Styles nest in the order in which they appear.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from goldspan.core.documents.markers import TypedMarker
from goldspan.core.documents.model import TYPED_LEVEL, Block, Document
from goldspan.core.documents.typed_lines import MarkedBlock, entries_of, is_title

_OPENS_LIST = re.compile(r"(?i)[:：]\s*$|(?:\bfollow(?:ing|s)\b|下列)[^.。]*[.。]?\s*$")
_OUTER_FIRST = ("编編篇", "章", "节節", "条條", "款")
_DEEPEST = 20
_SERIES_TRIED = 10


@dataclass(eq=False)
class _Series:
    marker: TypedMarker
    """That of its latest entry."""
    depth: float
    """The level that its reader gave it. A typed list lies between its paragraph's level and the next."""
    entries: list[int] = field(default_factory=list)
    headings: bool = False


def with_typed_structure(document: Document) -> Document:
    """Finds the typed headings and lists in a document's paragraphs, and takes numbers off headings."""
    return document._replace(blocks=tuple(_Nesting(list(entries_of(document.blocks))).blocks()))


class _Nesting:
    def __init__(self, entries: list[MarkedBlock]) -> None:
        self._entries = entries
        self._series = _series_of(entries)
        for series in dict.fromkeys(self._series.values()):
            series.headings = self._is_headings(series)
        self._headings: list[_Series | str] = []
        """The open typed headings. One without a number is named by its looks."""
        self._items: list[tuple[_Series, int]] = []
        """The open items, each with its level."""
        self._with_paragraphs: set[_Series] = set()
        self._next_numbered = iter([n for n, series in self._series.items() if series.headings])
        self._upcoming = next(self._next_numbered, None)

    def blocks(self) -> Iterator[Block]:
        for number, (block, _) in enumerate(self._entries):
            if number == self._upcoming:
                self._upcoming = next(self._next_numbered, None)
            if block.kind == "heading":
                self._headings, self._items = [], []
                yield block
            elif (series := self._series.get(number)) is None:
                yield self._unnumbered(number, block)
            elif series.headings and not self._inside_list(number, series):
                yield from self._heading(number, block, series)
            else:
                yield self._item(number, block, series)

    def _is_headings(self, series: _Series) -> bool:
        first, named = series.entries[0], series.marker.named
        above = self._entries[first - 1].block if first else None
        # The items of a file's own lists stay items, so that it does not matter how their text is indented.
        if not series.marker.text or series.depth >= 1:
            return False
        if not named and above and above.kind != "heading" and _OPENS_LIST.search(above.words[-200:]):
            return False
        # Text follows the last item of any list, so that one says nothing.
        telling = series.entries if named else series.entries[:-1] or series.entries
        titles = sum(
            (named or self._has_body(number)) and is_title(self._entries[number].block, numbered=True)
            for number in telling
        )
        return 2 * titles >= len(telling)

    def _has_body(self, number: int) -> bool:
        return self._has_text_below(number) and self._series.get(number + 1) is not self._series[number]

    def _inside_list(self, number: int, series: _Series) -> bool:
        """Whether a list that began within the series' last section goes on after this entry."""
        is_open = series in self._headings
        return not is_open and any(one.marker.text and one.entries[-1] > number for one, _ in self._items)

    def _heading(self, number: int, block: Block, series: _Series) -> Iterator[Block]:
        self._items = []
        del self._headings[min(_place_among(self._headings, series, number), _DEEPEST) :]
        heading = block._replace(kind="heading", level=TYPED_LEVEL + len(self._headings))
        self._headings.append(series)
        if is_title(block, numbered=True):
            yield heading
        else:
            yield heading._replace(runs=())
            yield block._replace(kind="paragraph", level=0, marker="")

    def _item(self, number: int, block: Block, series: _Series) -> Block:
        while self._items and self._items[-1][0].depth > max(series.depth, 1):
            self._items.pop()
        del self._items[min(_place_among([one for one, _ in self._items], series, number), _DEEPEST) :]
        level = max(self._items[-1][1] + 1 if self._items else 1, block.level + (block.kind != "item"))
        self._items.append((series, level))
        return block._replace(kind="item", level=level)

    def _unnumbered(self, number: int, block: Block) -> Block:
        while self._items and not self._continues(self._items[-1][0], number, block):
            self._items.pop()
        if self._items:
            if block.level < (series := self._items[-1][0]).depth:
                self._with_paragraphs.add(series)
            return block._replace(level=max(block.level, self._items[-1][1]))
        if not self._is_lone_title(number):
            return block
        looks = "first" if number == 0 else "bold" if block.bold else "plain"
        # It ends the numbered sections only where the numbers start again below it.
        if self._upcoming is not None and (after := self._series[self._upcoming]) not in self._headings:
            del self._headings[_place_among(self._headings, after, number) :]
        while self._headings and self._headings[-1] in (looks, "plain"):
            self._headings.pop()
        self._headings.append(looks)
        return block._replace(kind="heading", level=TYPED_LEVEL + len(self._headings) - 1)

    def _continues(self, series: _Series, number: int, block: Block) -> bool:
        """Whether a block belongs to the open item of a series."""
        if block.kind == "footnote" or block.level >= series.depth:
            return block.kind != "footnote"
        if not series.marker.text or series.depth > block.level + 1:
            return False
        if series.entries[-1] > number:
            return True
        # Nothing shows where the last item ends, so it is taken to be like the others.
        like_others = series.marker.named or series.marker.dotted or series in self._with_paragraphs
        if len(series.entries) == 1 and not like_others:
            like_others = is_title(self._entries[series.entries[0]].block, numbered=True)
        return like_others and not (block.bold and self._is_lone_title(number))

    def _is_lone_title(self, number: int) -> bool:
        block = self._entries[number].block
        if not (self._stands_alone(number) and self._has_text_below(number)):
            return False
        # Several short lines in a row are an address, a menu or the like.
        crowded = self._stands_alone(number + 1) and not self._entries[number + 1].block.bold
        return block.bold or number == 0 or not crowded

    def _has_text_below(self, number: int) -> bool:
        return number + 1 < len(self._entries) and self._entries[number + 1].block.kind != "heading"

    def _stands_alone(self, number: int) -> bool:
        block, marker = self._entries[number]
        return block.kind == "paragraph" and not (marker or block.level) and is_title(block, numbered=False)


def _series_of(entries: list[MarkedBlock]) -> dict[int, _Series]:
    """The series of each entry that has a mark."""
    found: dict[int, _Series] = {}
    begun: dict[tuple[str, float], list[_Series]] = {}
    for number, (block, marker) in enumerate(entries):
        if block.kind == "heading":
            begun = {}
        elif marker:
            depth = block.level + (0 if block.kind == "item" else 0.5)
            alike = begun.setdefault((marker.style, depth), [])
            series = _continued(alike[-_SERIES_TRIED:][::-1], marker)
            if series is None:
                alike.append(series := _Series(marker, depth))
            series.marker = marker
            series.entries.append(number)
            found[number] = series
    return found


def _continued(latest_first: list[_Series], marker: TypedMarker) -> _Series | None:
    """The series in which a mark is the next, or else one that skips some numbers to reach it."""
    if marker.value == 1:
        return None
    earlier = [one for one in latest_first if one.marker.value <= marker.value]
    following = (one for one in earlier if one.marker.value == marker.value - 1)
    return next(following, earlier[0] if earlier else None)


def _place_among(opened: "list[_Series] | list[_Series | str]", series: _Series, number: int) -> int:
    """How many of the open headings or items stay open above the next entry of a series."""
    numbered = [(place, one) for place, one in enumerate(opened) if isinstance(one, _Series)]
    if own := [place for place, one in numbered if one is series]:
        return own[0]
    for place, one in numbered:
        same_style = (one.marker.style, one.depth) == (series.marker.style, series.depth)
        starts_again = same_style and one is numbered[-1][1] and one.entries[-1] < number
        if starts_again or _cannot_hold(one.marker, series.marker):
            return place
    return len(opened)


def _cannot_hold(outer: TypedMarker, inner: TypedMarker) -> bool:
    """Whether the marks themselves say so: `3.2` holds no `4.1`, `(a)` no `Article 4`, and 条 no 章."""
    if outer.dotted and inner.dotted:
        return not inner.style.startswith(outer.style[:-1]) or inner.style == outer.style
    if not (outer.named and inner.named):
        return inner.named or (outer.dotted and inner.style == "1." and inner.value > 1)
    ranks = [
        rank for one in (outer, inner) for rank, units in enumerate(_OUTER_FIRST) if one.style[-1] in units
    ]
    return outer.style == inner.style or (len(ranks) == 2 and ranks[0] > ranks[1])
