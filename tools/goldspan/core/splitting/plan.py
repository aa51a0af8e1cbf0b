"""Where the ready items of the inbox go. A pure function of the items, whatever their order.

The aim is that no question in the holdout has a relative in dev. An item that has a split never moves.

1. Join the items that must not be parted: variants of one item, a declared `group`, near-equal questions
   and, if the rules ask for it, items that cite one document (`_inseparable`). If a chain of near-equal
   questions takes in most of the set, cut it at a narrow place.
2. Find what ties each group to a side: a member that is there already, or one that may only be in dev
   (`_ties`). A new item whose group is tied to both sides is a *bridge*, and stays in the inbox.
3. Join groups that are only worded alike, as long as they stay small (`_join_similar`).
4. Give each group its side. A group with no tie goes where it best evens out the shares (`_assign`).
5. Look across the two sides as `check` would. If that finds a leak, add its link and start again.

Items bound for a locked holdout wait in the inbox.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Split
from goldspan.core.model.record import digest_of
from goldspan.core.splitting.chains import cut_of_chain
from goldspan.core.splitting.groups import Groups, cited_documents, lineages
from goldspan.core.splitting.paraphrases import CLOSE, Link, Paraphrases
from goldspan.core.splitting.strata import Balance

# The most new items that likeness alone may gather in one group: a share of all items, but at least a few.
_CLOSE_GROUP = (0.05, 6)
_LIKELY_GROUP = (0.02, 3)

Ties = dict[Split, str]
"""For each side that a group is tied to, what ties it."""


@dataclass(frozen=True)
class Rules:
    """What a split must respect. `share` is the holdout's share of the ready items."""

    share: float
    locked: bool = False
    separate_documents: bool = False
    dev_only: dict[str, str] = field(default_factory=dict)
    """From item id to why it may not be held out."""


@dataclass(frozen=True)
class Bridge:
    """A new item that is tied to both sides, and so stays in the inbox."""

    id: str
    dev: str
    holdout: str
    """What ties the item to each side."""


@dataclass(frozen=True)
class Plan:
    """The ids that go to each side, and the items that stay in the inbox."""

    dev: list[str]
    holdout: list[str]
    waiting: list[str]
    """Bound for a holdout that is locked."""
    bridges: list[Bridge]


def plan_split(entries: Iterable[Entry], rules: Rules) -> Plan:
    """Decides a side for each ready item of the inbox. Changes nothing."""
    planner = _Planner(entries, rules)
    placed: dict[Split, list[str]] = {"dev": [], "holdout": []}
    # What is left in the inbox is planned again, so that a second `split` has nothing more to do.
    while True:
        bound, bridges = planner.plan_round()
        waiting = [key for key, side in bound.items() if side == "holdout" and rules.locked]
        if len(waiting) == len(bound):
            return Plan(sorted(placed["dev"]), sorted(placed["holdout"]), sorted(waiting), bridges)
        for key, side in bound.items():
            if side == "dev" or not rules.locked:
                placed[side].append(key)
                planner.sides[key] = side


def sides_of(entries: Iterable[Entry]) -> dict[str, Split]:
    """The split of each item that has left the inbox, by id."""
    return {entry.item.id: entry.split for entry in entries if entry.split != "inbox"}


class _Planner:
    def __init__(self, entries: Iterable[Entry], rules: Rules) -> None:
        entries = sorted(entries, key=lambda entry: entry.item.id)
        self._rules = rules
        self._items = {entry.item.id: entry.item for entry in entries}
        self._live = {key: item for key, item in self._items.items() if item.status != "retired"}
        self.sides = sides_of(entries)
        self._paraphrases = Paraphrases(self._live)

    def plan_round(self) -> tuple[dict[str, Split], list[Bridge]]:
        """A side for each new item, and the bridges. Tries again until no leak is left."""
        new = [key for key, item in self._live.items() if item.status == "ready" and key not in self.sides]
        while new:
            bound, bridges = self._attempt(new)
            if not self._paraphrases.learn_leaks(self.sides | bound, bound):
                return bound, bridges
        return {}, []

    def _attempt(self, new: list[str]) -> tuple[dict[str, Split], list[Bridge]]:
        links = self._paraphrases.links(new)
        groups = self._inseparable(links)
        ties = self._ties(groups, links)
        root, largest = max(groups.sets(new).items(), key=lambda group: len(group[1]))
        if not ties[root] and 2 * len(largest) > len(self._live):
            pairs = ((link.new, link.other) for link in links if link.near_equal)
            # The cut is left for the next round, which finds that it bridges the two parts.
            left = cut_of_chain(pairs, self._inseparable([]), largest, self._rules.share)
            new = [key for key in new if key not in left]
            links = [link for link in links if left.isdisjoint((link.new, link.other))]
            groups = self._inseparable(links)
            ties = self._ties(groups, links)
        tied = {key: ties[groups.root(key)] for key in new}
        bridges = [Bridge(key, to["dev"], to["holdout"]) for key, to in tied.items() if len(to) > 1]
        free = [key for key in new if len(tied[key]) < 2]
        self._join_similar(groups, ties, links, free)
        return self._assign(groups.sets(free), ties), bridges

    def _inseparable(self, links: list[Link]) -> Groups[str]:
        """Joined by all that `check` would call a leak."""
        groups = lineages(self._items.values())
        first: dict[tuple[str, str], str] = {}
        for key, item in self._items.items():
            shared = [("group", item.group)] if item.group else []
            if self._rules.separate_documents and key in self._live:
                shared += [("document", doc_id) for doc_id in cited_documents(item)]
            for name in shared:
                groups.join(first.setdefault(name, key), key)
        for link in links:
            if link.near_equal:
                groups.join(link.other, link.new)
        return groups

    def _ties(self, groups: Groups[str], links: list[Link]) -> defaultdict[str, Ties]:
        ties: defaultdict[str, Ties] = defaultdict(dict)
        for key in self._live:
            if key in self.sides:
                ties[groups.root(key)].setdefault(self.sides[key], f"`{key}`")
            elif key in self._rules.dev_only:
                ties[groups.root(key)].setdefault("dev", self._rules.dev_only[key])
        for key, both in self._close_to_both(links):
            ties[groups.root(key)] = ties[groups.root(key)] or both
        for key, side in self.sides.items():  # A retired item leads its relatives, but never divides them.
            ties[groups.root(key)] = ties[groups.root(key)] or {side: f"`{key}`"}
        return ties

    def _close_to_both(self, links: list[Link]) -> Iterator[tuple[str, Ties]]:
        """Items that would tie two questions, one on each side, that had little in common before."""
        closest: defaultdict[str, Ties] = defaultdict(dict)
        for link in links:
            if link.score >= CLOSE and link.other in self.sides:
                closest[link.new].setdefault(self.sides[link.other], link.other)
        for key, pair in closest.items():
            if len(pair) > 1 and self._paraphrases.similarity(*pair.values()) < CLOSE:
                yield key, {side: f"`{other}`" for side, other in pair.items()}

    def _join_similar(
        self, groups: Groups[str], ties: defaultdict[str, Ties], links: list[Link], new: list[str]
    ) -> None:
        """Joins groups that are worded alike, closest first, while they stay small and on one side."""
        sizes = defaultdict(int, {root: len(members) for root, members in groups.sets(new).items()})
        for link in links:
            one, other = groups.root(link.new), groups.root(link.other)
            share, least = _CLOSE_GROUP if link.score >= CLOSE else _LIKELY_GROUP
            small = sizes[one] + sizes[other] <= max(least, share * len(self._live))
            if link.score < CLOSE and bool(ties[one]) != bool(ties[other]):
                # One loose link may draw a question to a side, but not a whole topic: that would drain the
                # items that wait for a locked holdout into dev.
                small = small and sizes[other if ties[one] else one] <= least
            if one != other and small and len(tied := ties[one] | ties[other]) < 2:
                groups.join(one, other)
                sizes[one], ties[one] = sizes[one] + sizes[other], tied

    def _assign(self, groups: dict[str, list[str]], ties: defaultdict[str, Ties]) -> dict[str, Split]:
        balance = Balance(self._rules.share)
        for side in ("dev", "holdout"):
            placed = (self._items[key] for key, own in self.sides.items() if own == side)
            balance.record((item for item in placed if item.status == "ready"), side)
        bound: dict[str, Split] = {}
        # Groups with no choice go first and small ones last, so that the last can even out the shares.
        for root in sorted(groups, key=lambda r: (not ties[r], -len(groups[r]), digest_of(groups[r][0]))):
            items = [self._items[key] for key in groups[root]]
            chosen = next(iter(ties[root]), None) or balance.better_side(items)
            balance.record(items, chosen)
            bound |= dict.fromkeys(groups[root], chosen)
        return bound
