"""Links between questions that are worded alike."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from goldspan.model.item import Item
from goldspan.splitting.groups import truly_distinct
from goldspan.splitting.similar import Match, QuestionIndex, Vocabulary

# Generous, since putting two different questions on one side costs nothing.
LIKELY = 0.25
CLOSE = 0.6
# So many neighbours, all about as close as the closest, are a template's other fillings and no paraphrases.
_CROWD = 6
_ABOUT_AS_CLOSE = 0.02


class Link(NamedTuple):
    new: str
    other: str
    score: float
    near_equal: bool


class Paraphrases:
    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items = items
        self._found: dict[str, list[Link]] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(item.question for item in self._items.values())

    @cached_property
    def _index(self) -> QuestionIndex:
        return QuestionIndex(((key, item.question) for key, item in self._items.items()), self.vocabulary)

    def links(self, ids: Collection[str]) -> list[Link]:
        """From these items to any other, closest first."""
        for key in ids:
            if key not in self._found:
                self._found[key] = self._links(self._items[key])
        return sorted(
            (link for key in ids for link in self._found[key]), key=lambda link: (-link.score, link)
        )

    def _links(self, item: Item) -> list[Link]:
        others = (match for match in self._index.similar(item.question) if match.id != item.id)
        matches = [m for m in others if m.score >= LIKELY and not truly_distinct(item, self._items[m.id])]
        crowded = _crowded([match for match in matches if not match.near_equal])
        return [Link(item.id, *match) for match in matches if match.near_equal or not crowded]

    def similarity(self, one: str, other: str) -> float:
        return self.vocabulary.similarity(self._items[one].question, self._items[other].question)


def _crowded(matches: list[Match]) -> bool:
    return len(matches) >= _CROWD and matches[0].score - matches[_CROWD - 1].score <= _ABOUT_AS_CLOSE
