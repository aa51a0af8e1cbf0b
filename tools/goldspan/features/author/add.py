"""`add`: one item from a question, an answer and quotes."""

import datetime
import re
import shlex
from collections.abc import Mapping, Sequence
from functools import partial

from goldspan.core.anchoring.pinning import not_found
from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.search import find_quotes
from goldspan.core.matching.sieve import likely_holders
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Item, Turn, generated_id
from goldspan.core.model.jsonl import parse_json
from goldspan.core.model.record import validate
from goldspan.core.text.messages import first_few, quoted
from goldspan.services.repository.project import Project
from goldspan.services.search.claimants import claimants
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.pin import pin_items

_SPEAKER = re.compile(r"\s*(user|assistant|system)\s*[:：]", re.IGNORECASE)


def add_item(
    project: Project,
    testset: str,
    fields: Mapping[str, object],
    quotes: Sequence[str],
    doc_ids: Sequence[str] = (),
    starts: Sequence[int] = (),
) -> Item:
    """Adds it to the inbox. `doc_ids` and `starts` go with the quotes in order; one doc_id serves all."""
    if doc_ids and not quotes:
        fields, doc_ids = {**fields, "documents": _documents(project, doc_ids)}, ()
    if len(doc_ids) not in (0, 1, len(quotes)) or len(starts) > len(quotes):
        remedy = "Give one --doc for all quotes, or one for each; and at most one --start for each."
        raise InputError.of("usage", "the documents and offsets do not pair up with the quotes", remedy)
    offsets = [*starts, *[None] * (len(quotes) - len(starts))]
    if doc_ids:
        doc_ids = list(doc_ids) * (len(quotes) // len(doc_ids))
    elif quotes:
        likely = likely_holders(quotes, partial(claimants, project))
        doc_ids = list(
            map(partial(_only_document, project), quotes, find_quotes(quotes, project.corpus, likely))
        )
    spans = zip(doc_ids, quotes, offsets, strict=True)
    defaults = {
        "id": generated_id(fields.get("question"), fields.get("asker"), *_turns(fields)),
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


def history_of(turns: Sequence[str]) -> list[dict[str, str]]:
    """Reads turns such as `user: Hotel cap?`. One with no role follows the other speaker's, from the user."""
    history: list[dict[str, str]] = []
    for turn in turns:
        role = "assistant" if history and history[-1]["role"] == "user" else "user"
        if turn.lstrip().startswith("[{"):
            history += [one.stored() for one in _validated_turns(parse_json(turn, "--history"))]
        elif named := _SPEAKER.match(turn):
            history.append({"role": named[1].lower(), "content": turn[named.end() :].strip()})
        else:
            history.append({"role": role, "content": turn.strip()})
    return history


def _validated_turns(history: object) -> tuple[Turn, ...]:
    return validate(Item, {"id": "new", "question": "?", "history": history}).history


def _turns(fields: Mapping[str, object]) -> list[str]:
    """The same follow-up after other turns is another item."""
    return [turn.content for turn in _validated_turns(fields.get("history", ()))]


def _documents(project: Project, doc_ids: Sequence[str]) -> list[str]:
    corpus = project.corpus
    for doc_id in (doc_id for doc_id in doc_ids if doc_id not in corpus):
        raise InputError.of("unknown-document", f"corpus/{doc_id} is not a document", corpus.hint(doc_id))
    return list(dict.fromkeys(doc_ids))


def _only_document(project: Project, quote: str, match: TextMatch) -> str:
    doc_ids = list(dict.fromkeys(place.doc_id for place in project.corpus.newest(match.places)))
    if not doc_ids:
        failure = not_found(quote, match)
        raise InputError.of(failure.code, failure.message, failure.remedy)
    if len(doc_ids) > 1:
        raise InputError.of(
            "quote-repeats", f"{quoted(quote)} appears in {first_few(doc_ids, 10)}", "Choose with --doc."
        )
    return doc_ids[0]
