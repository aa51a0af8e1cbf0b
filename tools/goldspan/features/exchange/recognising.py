"""Which of an imported file's questions are new, known, or to be read again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import FieldFinding, Finding, InputError, first_findings, raise_if_any
from goldspan.core.model.item import Item, generated_id
from goldspan.core.model.record import validate
from goldspan.core.text.messages import quoted
from goldspan.features.exchange.formats.incoming import Batch, LeftOut, Question
from goldspan.features.exchange.report import Imported
from goldspan.services.testset.files import Testset

_LABELS = ("query_type", "difficulty", "attack", "hallucination_risk", "data_source", "created_at")
# Without one of these the item would be asked or scored in another way, so it waits as a draft.
_DECIDING = ("expected_behavior", "history", "asker", "key_points", "forbidden_claims", "status")


class IncomingItem(NamedTuple):
    """A question of the imported file, and the item that it becomes."""

    question: Question
    item: Item
    """With no evidence yet."""
    earlier: Item | None = None
    """What an earlier import made of it."""


def recognise(testset: Testset, batch: Batch, form: str, report: Imported) -> list[IncomingItem]:
    """The new questions, and the known ones that get another try."""
    items = {entry.item.id: entry.item for entry in testset}
    by_key, by_cells = (
        {str(item.provenance[name]): item for item in items.values() if name in item.provenance}
        for name in ("key", "cells")
    )
    by_question = {_asked(item): item for item in items.values()}
    in_file = {question.cells for question in batch.questions}
    arrivals, taken, renamed = [], set(items), 0
    for question, item, position in _distinct(batch, form, report):
        old = by_cells.get(question.cells) or by_key.get(str(item.provenance["key"]))
        if old and _may_be_mended(testset.entry(old.id), item, in_file):
            arrivals.append(IncomingItem(question, item.but(id=old.id), old))
            continue
        if old and old.provenance.get("row") != item.provenance["row"]:
            report.left_out.append(LeftOut(question.file, question.line, _why_kept(old, item), old.id))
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


def as_imported(item: Item) -> str:
    """A digest of what an import made, by which a later one sees whether people have edited it."""
    return generated_id(item.but(provenance={}).digest, item.notes)[:8]


def is_untouched(item: Item) -> bool:
    """Whether the item is still what the import of a sheet made."""
    return item.provenance.get("made") == as_imported(item)


def _may_be_mended(entry: Entry, new: Item, in_file: set[str]) -> bool:
    """Whether a row replaces what was made of it. `in_file` has the digests of all the file's rows.

    A draft follows its corrected row. A ready item is read again only if its cells are mapped in another way.
    """
    old, was, now = entry.item, entry.item.provenance, new.provenance
    if "cells" not in now or entry.split == "holdout" or not is_untouched(old):
        return False
    if was.get("cells") != now["cells"]:
        return old.status == "draft" and was.get("file") == now["file"] and was.get("cells") not in in_file
    return not _maps_less(old, new) and (old.status == "draft" or was.get("read") != now["read"])


def _maps_less(old: Item, new: Item) -> bool:
    """Whether more columns are left unread, as when somebody forgets a `--column`."""
    return len(new.metadata) > len(old.metadata)


def _why_kept(old: Item, new: Item) -> str:
    if "cells" not in new.provenance or old.provenance.get("cells") != new.provenance["cells"]:
        return "has changed since it was imported; edit items through `goldspan export table`"
    if _maps_less(old, new):
        return "was imported with more of its columns; give the same --column options"
    return "now reads differently, but its item was edited or is in the holdout; use `goldspan export table`"


def _awaits_corpus(item: Item) -> bool:
    return item.status == "draft" and "key" in item.provenance and bool(item.unanchored) and not item.evidence


def _distinct(batch: Batch, form: str, report: Imported) -> Iterator[tuple[Question, Item, int]]:
    """Each question once, as an item, with how many other rows asked the same before it."""
    text_digest = cache(lambda name: generated_id(batch.documents.get(name)))
    seen: defaultdict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for question, item in zip(batch.questions, _validated(batch.questions, report), strict=True):
        quotes = [quote for entry in question.evidence for quote in entry]
        own_id = question.fields.get("id")
        cited = sorted({text_digest(quote.document) for quote in quotes if quote.document in batch.documents})
        rows = seen[identity := generated_id(own_id, _asked(item), cited)]
        labels = item.model_dump(mode="json", exclude_defaults=True, exclude={"provenance", "metadata"})
        row = generated_id(labels, [quote.text for quote in quotes], sorted(chain(*question.chunk_ids)))[:8]
        if (said := (row, *question.documents)) in rows:
            report.left_out.append(
                LeftOut(question.file, question.line, "repeats an earlier row", rows[said])
            )
            continue
        key = generated_id(identity, position := len(rows))
        rows[said] = own_id or key
        source = {"format": form, "file": Path(question.file).name, "key": key, "row": row}
        if question.cells:
            names = [*(quote.document for quote in quotes), *question.documents]
            source |= {"cells": question.cells, "read": generated_id(row, names, item.metadata)[:8]}
        yield question, item.but(id=rows[said], provenance=item.provenance | source), position


def _validated(questions: Sequence[Question], report: Imported) -> list[Item]:
    items: list[Item] = []
    findings: list[Finding] = []
    for question in questions:
        try:
            items.append(_item(question, report))
        except InputError as error:
            findings += (replace(fault, item_id=question.fields.get("id")) for fault in error.findings)
    raise_if_any(first_findings(findings))
    return items


def _item(question: Question, report: Imported) -> Item:
    """In a sheet, an optional cell that cannot be read is kept under `metadata`, and stops nothing."""
    fields: dict[str, Any] = {"id": "new"} | question.fields
    try:
        return validate(Item, fields, file=question.file, line=question.line)
    except InputError as error:
        faults = {one.field.partition(".")[0]: one for one in error.findings if isinstance(one, FieldFinding)}
        if not question.cells or not faults.keys() <= {*_LABELS, *_DECIDING}:
            raise
    odd = {name: fields.pop(name) for name in faults}
    for name, cell in odd.items():
        outcome = "it is kept under `metadata`" + ", and the row is a draft" * (name in _DECIDING)
        cause = (
            faults[name].message if name == "created_at" else f"goldspan has no {name} {quoted(str(cell))}"
        )
        report.remarks.append(
            LeftOut(question.file, question.line, f"{cause}; {outcome}", question.fields.get("id"))
        )
    fields |= {"status": "draft"} if odd.keys() & _DECIDING and fields.get("status") != "retired" else {}
    fields["metadata"] = fields.get("metadata", {}) | odd
    return validate(Item, fields, file=question.file, line=question.line)


def _asked(item: Item) -> str:
    """A hash of who asks what, after which turns. Stored ids derive from it, so it is not `question_key`."""
    turns = [(turn.role, turn.content) for turn in item.history]
    return generated_id(item.question.split(), turns, item.asker and item.asker.stored())
