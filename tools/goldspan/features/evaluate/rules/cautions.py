"""Warnings about a score that may flatter or mislead."""

from collections.abc import Iterator, Sequence

from goldspan.core.model.errors import Finding
from goldspan.core.model.item import Item
from goldspan.core.model.run import USAGE, Passage, PassageReference, Reply
from goldspan.core.text.messages import counted, first_few


def caution(code: str, what: str, ids: Sequence[str], remedy: str, noun: str = "item") -> Iterator[Finding]:
    """Yields one warning that counts and lists the ids, or nothing if there are none."""
    if ids:
        yield Finding(
            code, f"{what}: {counted(len(ids), noun)} ({first_few(ids)})", remedy, severity="warning"
        )


def idle_passages(replies: Sequence[Reply]) -> Iterator[Finding]:
    """Warns of nulls and repeats among the passages, which usually show a fault of the retriever."""
    remedy = "Each keeps its rank and earns nothing."
    nulls = [reply.id for reply in replies if any(map(_is_null, reply.retrieved))]
    yield from caution("null-passage", "a retrieved passage is null or empty", nulls, remedy)
    given = {reply.id: [one for one in reply.retrieved if not _is_null(one)] for reply in replies}
    repeats = [item_id for item_id, passages in given.items() if len(set(passages)) < len(passages)]
    yield from caution("repeated-passage", "a passage was retrieved twice", repeats, remedy)


def _is_null(given: PassageReference) -> bool:
    return not (given.chunk_id or given.text or given.span) if isinstance(given, Passage) else not given


def unread_usage(replies: Sequence[Reply]) -> Iterator[Finding]:
    """Warns of a latency, a number of tokens or a cost that is no number."""
    for name in USAGE:
        unread = [reply.id for reply in replies if isinstance(getattr(reply, name), str)]
        remedy = "It is left out. Give a number from 0 up, with no unit."
        yield from caution("unread-usage", f"`{name}` is not a number", unread, remedy)


def circular(items: Sequence[Item], system: str, judges: Sequence[str]) -> Iterator[Finding]:
    """Warns of a model or a retriever that is scored against labels of its own making."""
    unconfirmed = [(item, item.labelled_by) for item in items if item.labelled_by]
    remedy = "Its scores there are likely too high. Have people confirm those labels."
    own = [
        item.id
        for item, _ in unconfirmed
        if any(system.casefold() == name.casefold() for span in item.spans() for name in span.proposed_by)
    ]
    yield from caution("retriever-made-gold", f"`{system}` proposed the unconfirmed evidence", own, remedy)
    for judge in judges:
        own = [
            item.id for item, model in unconfirmed if item.ground_truth_answer and _same_model(model, judge)
        ]
        remedy = "Models favour their own wording. Use another judge, or have people confirm those answers."
        yield from caution("judge-wrote-reference", f"the judge `{judge}` wrote the reference", own, remedy)


def _same_model(one: str, other: str) -> bool:
    """A name may come with a provider before it or a version after it."""
    return one.casefold() in other.casefold() or other.casefold() in one.casefold()
