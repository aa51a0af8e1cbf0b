"""One item, with its evidence in context, as text."""

from collections.abc import Iterator
from textwrap import indent

from goldspan.core.anchoring.page import telling
from goldspan.core.model.verdict import Anchor
from goldspan.features.author.show import ItemInContext

_SHOWN_APART = {
    "id",
    "question",
    "ground_truth_answer",
    "evidence",
    "history",
    "key_points",
    "forbidden_claims",
}


def item_text(shown: ItemInContext) -> str:
    """An item's fields, and its evidence in context."""
    judged = shown.resolved.judged
    entry, item = judged.entry, judged.entry.item
    lines = [f"{item.id}  ({entry.file}:{entry.line}, {judged.state})"]
    lines += [f"  {turn.role}: {turn.content}" for turn in item.history]
    fields = {
        "question": item.question,
        "answer": item.ground_truth_answer,
        "key_points": "; ".join(map(str, item.key_points)),
        "forbidden_claims": "; ".join(map(str, item.forbidden_claims)),
        **{name: value for name, value in item.for_readers().items() if name not in _SHOWN_APART},
        "under review": judged.document_problem,
    }
    lines += [f"  {name}: {value}" for name, value in fields.items() if value]
    for number, anchors in enumerate(judged.anchors, 1):
        for position, anchor in enumerate(anchors):
            title = "or" if position else f"evidence {number}"
            lines += ["", f"{title}: " + indent("\n".join(_evidence(shown, anchor)), "  ").lstrip()]
    for one in judged.new_text:
        doc_id, start, end = one.place
        lines += ["", f"new text ({one.kind}): {doc_id} {start}-{end}: {one.reason}", indent(one.text, "  ")]
    if cover := shown.resolved.cover:
        lines += ["", f"gold chunks: {', '.join(chunk.chunk_id for chunk in cover)}"]
    return "\n".join(lines)


def _evidence(shown: ItemInContext, anchor: Anchor) -> Iterator[str]:
    place = anchor.place
    where = f"{place.doc_id} {place.start_char}-{place.end_char}" if place else anchor.span.doc_id
    yield f"{where}, {anchor.verdict}" + (f": {anchor.reason}" if anchor.reason else "")
    if anchor.change:
        yield f"old: {anchor.change.old}"
        yield f"new: {anchor.change.new}"
    if place:
        around = shown.around[place]
        if path := " > ".join([*around.headings, *telling(around.labels)]):
            yield path
        yield f"{around.before}>>{anchor.text}<<{around.after}"
        yield f"chunks: {', '.join(chunk.chunk_id for chunk in shown.resolved.chunks[place]) or 'none'}"
