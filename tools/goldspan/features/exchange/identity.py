"""Telling new questions from those that an earlier import brought, even after people have edited them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import Finding, InputError, first_findings
from goldspan.core.model.item import Item, generated_id
from goldspan.core.model.record import validate
from goldspan.features.exchange.formats.incoming import Batch, LeftOut, Question
from goldspan.features.exchange.report import Imported
from goldspan.services.testset.files import Testset


class IncomingItem(NamedTuple):
    """A question of the imported file, and the item that it becomes."""

    question: Question
    item: Item
    """With no evidence yet."""
    draft: Item | None = None
    """What an earlier import made of it."""


def recognise(testset: Testset, batch: Batch, form: str, report: Imported) -> list[IncomingItem]:
    """The new questions, and the known ones that are drafts with nothing anchored, which get another try."""
    items = {entry.item.id: entry.item for entry in testset}
    by_key = {str(item.provenance["key"]): item for item in items.values() if "key" in item.provenance}
    by_question = {_asked(item): item for item in items.values()}
    arrivals, taken, renamed = [], set(items), 0
    for question, item, position in _distinct(batch, form, report):
        old = by_key.get(str(item.provenance["key"]))
        if old and old.provenance.get("row") != item.provenance["row"]:
            reason = "has changed since it was imported; edit items through `goldspan export table`"
            report.left_out.append(LeftOut(question.file, question.line, reason, old.id))
            continue
        # What was exported from here, or typed here, comes back with no key.
        same = items.get(item.id) if "id" in question.fields else by_question.get(_asked(item))
        if not old and same and _asked(same) == _asked(item) and not position:
            of_other_documents = batch.documents and "key" in same.provenance and same.evidence
            old = None if of_other_documents else same
        if old and not _awaits_corpus(old):
            report.known.append(old.id)
            continue
        if not old and item.id in taken:
            item, renamed = item.but(id=f"{item.id}-{str(item.provenance['key'])[:6]}"), renamed + 1
        taken.add(item.id)
        arrivals.append(IncomingItem(question, item, old))
    if renamed:
        report.notes.append(f"Other questions have the ids of {renamed:,} of these, so those got a suffix.")
    return arrivals


def _awaits_corpus(item: Item) -> bool:
    return item.status == "draft" and "key" in item.provenance and bool(item.unanchored) and not item.evidence


def _distinct(batch: Batch, form: str, report: Imported) -> Iterator[tuple[Question, Item, int]]:
    """Each question once, as an item, with how many other rows asked the same before it."""
    text_digest = cache(lambda name: generated_id(batch.documents.get(name)))
    seen: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for question, item in zip(batch.questions, _validated(batch.questions), strict=True):
        quotes = [quote for entry in question.evidence for quote in entry]
        own_id = question.fields.get("id")
        cited = sorted({text_digest(quote.document) for quote in quotes if quote.document in batch.documents})
        rows = seen[identity := generated_id(own_id, _asked(item), cited)]
        labels = item.model_dump(mode="json", exclude_defaults=True, exclude={"provenance", "metadata"})
        row = generated_id(labels, [quote.text for quote in quotes], sorted(chain(*question.chunk_ids)))[:8]
        if row in rows:
            report.left_out.append(LeftOut(question.file, question.line, "repeats an earlier row", rows[row]))
            continue
        key = generated_id(identity, position := len(rows))
        rows[row] = own_id or key
        source = {"format": form, "file": Path(question.file).name, "key": key, "row": row}
        yield question, item.but(id=rows[row], provenance=item.provenance | source), position


def _validated(questions: Sequence[Question]) -> list[Item]:
    items: list[Item] = []
    findings: list[Finding] = []
    for question in questions:
        try:
            fields = {"id": "new"} | question.fields
            items.append(validate(Item, fields, file=question.file, line=question.line))
        except InputError as error:
            findings += (replace(fault, item_id=question.fields.get("id")) for fault in error.findings)
    if findings:
        raise InputError(first_findings(findings))
    return items


def _asked(item: Item) -> str:
    """A hash of who asks what, after which turns. Stored ids derive from it, so it is not `question_key`."""
    turns = [(turn.role, turn.content) for turn in item.history]
    return generated_id(item.question.split(), turns, item.asker and item.asker.stored())
