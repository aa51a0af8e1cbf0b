"""Cutting a chain of near-equal questions, each like the next, that would take in most of the set."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from goldspan.core.splitting.groups import Groups

_SHORTEST = 20


def cut_of_chain(
    pairs: Iterable[tuple[str, str]], declared: Groups[str], members: list[str], share: float
) -> set[str]:
    """The members without which the chain falls into two parts, one of them of about this share.

    Empty where there is no narrow place: then the questions really are all one.
    """
    if len(members) < _SHORTEST:
        return set()
    units, neighbours = declared.sets(members), defaultdict[str, set[str]](set)
    for one, other in ((declared.root(one), declared.root(other)) for one, other in pairs):
        if one in units and other in units:
            neighbours[one].add(other)
            neighbours[other].add(one)
    end = min(_by_distance(min(units), neighbours)[-1])
    inside = 0
    for ring in _by_distance(end, neighbours):
        keys = {key for unit in ring for key in units[unit]}
        if inside >= share * len(members):
            return keys if 2 * len(keys) <= min(inside, len(members) - inside - len(keys)) else set()
        inside += len(keys)
    return set()


def _by_distance(start: str, neighbours: Mapping[str, set[str]]) -> list[set[str]]:
    """The start, its neighbours, their neighbours, and so on, as a set for each distance."""
    rings, seen = [{start}], {start}
    while ring := {other for unit in rings[-1] for other in neighbours[unit]} - seen:
        rings.append(ring)
        seen |= ring
    return rings
