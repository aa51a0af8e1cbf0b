"""Renumbered clauses need nobody, unless an item's question or answer cites the old number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from goldspan.core.anchoring.changes import compare
from goldspan.core.anchoring.clauses import Clauses
from goldspan.core.model.evidence import Context, Span
from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Anchor, ChangedPart
from goldspan.core.text.clause_numbers import ClauseNumber, find_clause_numbers, read_marker, with_numbers

_BARE_NUMBER = re.compile(r"(?<![\w.])(?:\d+|[A-Z])(?:\.\d+)+(?!\.?\d|\s?%)", re.ASCII)


def citations_in(texts: Sequence[str], clauses: Clauses, block: int) -> tuple[tuple[str, str], ...]:
    """Pairs each number that these texts cite with the key of the clause that it names."""
    numbers = (number for text in texts for number in find_clause_numbers(text)) if clauses.all else ()
    return tuple({one.name: key for one in numbers if (key := clauses.key_of(one, block))}.items())


def new_numbers(pinned: Context, clauses: Clauses) -> dict[str, ClauseNumber]:
    """Finds the pin's citations for which the document now writes another number, and gives that."""
    today = clauses.keyed_numbers if pinned.citations else []
    changed = {}
    for name, key in pinned.citations:
        for old in find_clause_numbers(name)[:1]:
            same = [
                new for its, new in today if (its, new.kind, len(new.path)) == (key, old.kind, len(old.path))
            ]
            if other := next((new for new in same if new.written != old.written), None):
                changed[name] = other
    return changed


def renumbered(span: Span, context: Context, numbers: dict[str, ClauseNumber]) -> Span:
    """Returns the pin as it would be if it had been made with today's numbers."""

    def today(text: str) -> str:
        return with_numbers(text, lambda old: (old if old.foreign else numbers.get(old.name, old)).written)

    update = {
        "words": today(span.words),
        "before": today(context.before),
        "after": today(context.after),
        "headings": tuple(map(today, context.headings)),
        "labels": tuple(map(today, context.labels)),
        "leans_on": tuple(one.model_copy(update={"name": today(one.name)}) for one in context.leans_on),
    }
    return span.model_copy(update={"context": context.model_copy(update=update)})


def as_cited_by(item: Item, anchor: Anchor) -> Anchor:
    """Sends a span that holds to review if the item's own words cite a number that has changed."""
    if not anchor.holds or not anchor.renumbered:
        return anchor
    answer = [item.ground_truth_answer or "", *map(str, item.key_points)]
    for part, texts in (("question", [item.question]), ("answer", answer)):
        for name, kind, path in _cited("\n".join(texts), anchor.span.words):
            for old, new in anchor.renumbered:
                if _names(kind, path, old) and not _names(kind, path, new):
                    change = compare(" ".join(old), " ".join(new))
                    now = f"is now {' '.join(new)}" if new else "has no number now"
                    reason = f"the {part} cites {name}, but {' '.join(old)} {now}"
                    parts = (ChangedPart("numbers", "", ""),)
                    change = replace(change, facts=())
                    return replace(
                        anchor, verdict="context_changed", reason=reason, change=change, parts=parts
                    )
    return anchor


def _cited(text: str, quote: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Yields the name, kind and path of each number that may cite a clause."""
    yield from ((one.name, one.kind, one.path) for one in find_clause_numbers(text))
    yield from ((one, "", read_marker(one)[1]) for one in _BARE_NUMBER.findall(text) if one not in quote)


def _names(kind: str, path: tuple[str, ...], markers: Sequence[str]) -> bool:
    """Whether a cited number names a clause in this chain of numbers, or a part of the innermost."""
    steps: tuple[str, ...] = ()
    for marker in markers:
        own_kind, own = read_marker(marker)
        steps = own if len(own) > 1 or own_kind not in ("", "item") else steps + own
        fits = own_kind in ("", kind) or not kind or len(path) > 1
        if own and fits and path in (steps, steps[-len(path) :], own[: len(path)]):
            return True
    return bool(steps) and len(path) > len(steps) and path[: len(steps)] == steps
