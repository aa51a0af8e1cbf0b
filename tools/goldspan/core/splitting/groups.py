"""Sets of items that are joined pair by pair, and the links that people declare."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from goldspan.core.model.item import Item
from goldspan.core.text.normalize import letters_and_numbers

T = TypeVar("T", bound=Hashable)
_SPACE_AND_PUNCTUATION = re.compile(r"""[\s\u200b-\u200d\u2060\ufeff?!;。、'"‘’“”「」]|[.,:](?!\d)""")


class Groups(Generic[T]):
    """Disjoint sets whose members are joined pair by pair.

    Union-find. scipy has one, but takes longer to import than `check` may take in all.
    """

    def __init__(self) -> None:
        self._parents: dict[T, T] = {}

    def root(self, member: T) -> T:
        """The member that represents this member's set."""
        parents = self._parents
        while (parent := parents.get(member, member)) != member:
            grandparent = parents.get(parent, parent)
            parents[member] = grandparent  # Shortens the path for the next look-up.
            member = grandparent
        return member

    def join(self, one: T, other: T) -> None:
        """Merges two sets. The root of `one` becomes the root of both."""
        self._parents[self.root(other)] = self.root(one)

    def sets(self, members: Iterable[T]) -> dict[T, list[T]]:
        """These members, grouped under their roots."""
        found: defaultdict[T, list[T]] = defaultdict(list)
        for member in members:
            found[self.root(member)].append(member)
        return found


def lineages(items: Iterable[Item]) -> Groups[str]:
    """Groups each item with its variants, even where the original item is gone."""
    groups = Groups[str]()
    for item in items:
        for parent in item.derived_from:
            groups.join(parent, item.id)
    return groups


def cited_documents(item: Item) -> set[str]:
    """The documents of the item's evidence, alternatives included."""
    quoted = {span.doc_id for entry in item.evidence for span in (entry, *entry.alternatives)}
    return quoted.union(item.gold_documents)


def truly_distinct(one: Item, other: Item) -> bool:
    """Whether like wording means nothing: it is on record, or the two follow different conversations.

    No record makes the very same question another one.
    """
    on_record = other.id in one.distinct_from or one.id in other.distinct_from
    if on_record and _wording(one) != _wording(other):
        return True
    return bool(one.history and other.history) and _asked_before(one) != _asked_before(other)


def _wording(item: Item) -> str:
    """Symbols stay, since `C++` and `C#`, or 1.5 and 15, are what `distinct_from` is for."""
    return _SPACE_AND_PUNCTUATION.sub("", unicodedata.normalize("NFKC", item.question).casefold())


def _asked_before(item: Item) -> list[str]:
    """Not by `question_key`, which treats placeholders differently and so would change splits."""
    return [letters_and_numbers(turn.content) for turn in item.history if turn.role == "user"]
