"""`add`: one item from a question, an answer and quotes."""

import datetime
import shlex
from collections.abc import Mapping, Sequence

from goldspan.core.anchoring.pinning import not_found
from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.search import find_quotes
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Item, generated_id
from goldspan.core.model.record import validate
from goldspan.core.text.messages import first_few, quoted
from goldspan.services.repository.project import Project
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.pin import pin_items


def add_item(
    project: Project,
    testset: str,
    fields: Mapping[str, object],
    quotes: Sequence[str],
    doc_ids: Sequence[str] = (),
    starts: Sequence[int] = (),
) -> Item:
    """Adds it to the inbox. `doc_ids` and `starts` go with the quotes in order; one doc_id serves all."""
    if len(doc_ids) not in (0, 1, len(quotes)) or len(starts) > len(quotes) or (doc_ids and not quotes):
        remedy = "Give one --doc for all quotes, or one for each; and at most one --start for each."
        raise InputError.of("usage", "the documents and offsets do not pair up with the quotes", remedy)
    offsets = [*starts, *[None] * (len(quotes) - len(starts))]
    if doc_ids:
        doc_ids = list(doc_ids) * (len(quotes) // len(doc_ids))
    elif quotes:
        doc_ids = list(map(_only_document, quotes, find_quotes(quotes, project.corpus)))
    spans = zip(doc_ids, quotes, offsets, strict=True)
    defaults = {
        "id": generated_id(fields.get("question"), fields.get("asker")),
        "created_at": datetime.date.today().isoformat(),
        "evidence": [
            {"doc_id": doc_id, "quote": quote, "start_char": start} for doc_id, quote, start in spans
        ],
    }
    [(item, failures)] = pin_items(project, [validate(Item, {**defaults, **fields})])
    if failures:
        raise InputError(Finding(failure.code, failure.message, failure.remedy) for _, failure in failures)
    if add_items(project, testset, [item]).known:
        remedy = f"See it with `goldspan show {shlex.quote(item.id)}`, or give this one another --id."
        raise InputError.of("duplicate-id", "the testset has this item already", remedy, item_id=item.id)
    return item


def _only_document(quote: str, match: TextMatch) -> str:
    doc_ids = list(dict.fromkeys(place.doc_id for place in match.places))
    if not doc_ids:
        failure = not_found(quote, match)
        raise InputError.of(failure.code, failure.message, failure.remedy)
    if len(doc_ids) > 1:
        raise InputError.of(
            "quote-repeats", f"{quoted(quote)} appears in {first_few(doc_ids, 10)}", "Choose with --doc."
        )
    return doc_ids[0]
