"""Links between questions that are worded alike."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from goldspan.core.model.item import Item, Split
from goldspan.core.splitting.groups import truly_distinct
from goldspan.core.splitting.similar import Match, QuestionIndex, Vocabulary

# Generous, since putting two different questions on one side costs nothing.
LIKELY = 0.25
CLOSE = 0.6
# So many neighbours, all about as close as the closest, are a template's other fillings and no paraphrases.
_CROWD = 6
_ABOUT_AS_CLOSE = 0.02


class Link(NamedTuple):
    """A new item and another whose question resembles its own, with the cosine of the two."""

    new: str
    other: str
    score: float
    near_equal: bool


class Paraphrases:
    """Finds and remembers the links between the questions of a set of items."""

    def __init__(self, items: Mapping[str, Item]) -> None:
        self._items = items
        self._found: dict[str, list[Link]] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """How rare each word is among these items' questions."""
        return Vocabulary(item.question for item in self._items.values())

    @cached_property
    def _index(self) -> QuestionIndex:
        return QuestionIndex(((key, item.question) for key, item in self._items.items()), self.vocabulary)

    def links(self, ids: Collection[str]) -> list[Link]:
        """The links from these items to any other, closest first."""
        for key in ids:
            if key not in self._found:
                self._found[key] = self._links(self._items[key])
        links = [link for key in ids for link in self._found[key]]
        return sorted(links, key=lambda link: (-link.score, link))

    def _links(self, item: Item) -> list[Link]:
        others = (match for match in self._index.similar(item.question) if match.id != item.id)
        matches = [m for m in others if m.score >= LIKELY and not truly_distinct(item, self._items[m.id])]
        crowded = _crowded([match for match in matches if not match.near_equal])
        return [Link(item.id, *match) for match in matches if match.near_equal or not crowded]

    def learn_leaks(self, sides: Mapping[str, Split], new: Collection[str]) -> bool:
        """Looks across the two sides as `check` would, and says whether that gave links not known before.

        A look-up names only the closest few, so in a crowd of like questions `links` misses some.
        """
        ids = {side: [key for key in self._items if sides.get(key) == side] for side in ("dev", "holdout")}
        added = {side: [key for key in keys if key in new] for side, keys in ids.items()}
        learned = False
        from_dev = ids["dev"] if added["holdout"] else added["dev"]
        for side, asking in (("dev", added["holdout"]), ("holdout", from_dev)):
            for link in self._near_equal(asking, ids[side]) if asking else ():
                if link.new not in new:
                    link = link._replace(new=link.other, other=link.new)
                if link.new in new and link not in self._found[link.new]:
                    self._found[link.new].append(link)
                    learned = True
        return learned

    def _near_equal(self, asking: list[str], among: list[str]) -> Iterator[Link]:
        items = self._items
        index = QuestionIndex(((key, items[key].question) for key in among), self.vocabulary)
        for key in asking:
            for match in index.similar(items[key].question):
                if match.near_equal and not truly_distinct(items[key], items[match.id]):
                    yield Link(key, *match)

    def similarity(self, one: str, other: str) -> float:
        """The cosine of two items' questions, given their ids."""
        return self.vocabulary.similarity(self._items[one].question, self._items[other].question)


def _crowded(matches: list[Match]) -> bool:
    return len(matches) >= _CROWD and matches[0].score - matches[_CROWD - 1].score <= _ABOUT_AS_CLOSE
