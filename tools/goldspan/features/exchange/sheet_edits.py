"""An exported spreadsheet's rows as changes to their items."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.evidence import Evidence
from goldspan.core.model.item import Item
from goldspan.core.model.record import validate
from goldspan.features.exchange.formats import sheet
from goldspan.features.exchange.formats.incoming import Batch, LeftOut, Quote
from goldspan.features.exchange.quotes import QuotePlacer
from goldspan.features.exchange.report import Imported
from goldspan.services.repository.project import Project
from goldspan.services.tables.reader import Row
from goldspan.services.testset.files import Testset

_EXPONENT = re.compile(r"\d([.,]\d+)?E\+\d+")
_CHANGED = "the item has changed since this sheet was exported; export again, and redo the edit there"


class SheetEdit(NamedTuple):
    """An item before and after the edit in one row of a spreadsheet."""

    file: str
    line: int | None
    old: Item
    new: Item


class _Refused(Exception):
    pass


def take_edits(project: Project, testset: Testset, batch: Batch, report: Imported) -> list[SheetEdit]:
    """Takes the rows that came from `export table` out of the batch. Only cells that differ are applied."""
    pairs = list(_exported(testset, batch, report))
    wanted = [_evidence_cells(row, item) for row, item in pairs]
    quotes = (cell for cells in wanted for cell in cells if isinstance(cell, Quote))
    names = [name for row, item in pairs for name in _new_documents(row, item)]
    placer, changes = QuotePlacer(project.corpus, quotes, {}, names), []
    for (row, item), cells in zip(pairs, wanted, strict=True):
        is_stale = row.text("item_version") != sheet.version_of(item)
        try:
            edited = _edited(row, item, cells, placer)
            if sheet.version_of(edited) == sheet.version_of(item):
                report.known.append(item.id)
            elif is_stale:
                raise _Refused(_CHANGED)
            else:
                changes.append(SheetEdit(row.file, row.line, item, edited))
        except _Refused as refusal:
            report.refused.append(
                LeftOut(row.file, row.line, _CHANGED if is_stale else str(refusal), item.id)
            )
    return changes


def _exported(testset: Testset, batch: Batch, report: Imported) -> Iterator[tuple[Row, Item]]:
    rows = [(question, question.exported_row) for question in batch.questions]
    versioned = [row for _, row in rows if row and "item_version" in row.fields and "id" in row.fields]
    by_version = {sheet.version_of(entry.item): entry.item for entry in testset} if versioned else {}
    unpadded = {entry.item.id.lstrip("0"): entry.item for entry in testset if entry.item.id.isdecimal()}
    items = {row[:2]: item for row in versioned if (item := _item_of(row, testset, by_version, unpadded))}
    if not items:  # The sheet is another testset's, so its rows are new here.
        return
    # A new row has no version, or that of the row that it was copied from.
    copied = {"", *by_version, *(row.text("item_version") for row in versioned if row[:2] in items)}
    batch.questions, seen = [], set()
    for question, row in rows:
        if row and (item := items.get(row[:2])):
            if item.id in seen:
                reason = "an earlier row has this id; clear the id to make a new item of it"
                report.refused.append(LeftOut(row.file, row.line, reason, item.id))
            else:
                seen.add(item.id)
                yield row, item
        elif row and "id" in row.fields and row.text("item_version") not in copied:
            reason = "the item was deleted or renamed since this sheet was exported"
            report.refused.append(LeftOut(row.file, row.line, reason, row.text("id")))
        else:
            batch.questions.append(question)


def _item_of(
    row: Row, testset: Testset, by_version: dict[str, Item], unpadded: dict[str, Item]
) -> Item | None:
    """Opening a CSV file, Excel turns the id 007 into 7, and 123456789012 into 1.23457E+11."""
    if entry := testset.entries.get(name := row.text("id")):
        return entry.item
    return by_version.get(row.text("item_version")) if _EXPONENT.fullmatch(name) else unpadded.get(name)


def _evidence_cells(row: Row, item: Item) -> list[Evidence | Quote | str]:
    """The row's evidence: entries and unanchored quotes that the item has, and quotes that are new."""
    had: list[Evidence | str] = [*item.evidence, *item.unanchored]
    shown, given = sheet.quote_cells(item), sheet.quotes_of(row)
    unused, cells = dict(enumerate(shown)), list[Evidence | Quote | str]()
    for number in range(1, max([len(had), *given]) + 1):
        if quote := given.get(number):
            named = sheet.numbered("document", number) in row.columns
            same = (
                n
                for n, (text, doc_id) in unused.items()
                if text == quote.text and (doc_id == quote.document or not named)
            )
            found = next(same, None)
            cells.append(quote if found is None else had[found])
            if found is not None:
                del unused[found]
        elif sheet.numbered("evidence", number) not in row.columns and number - 1 in unused:
            del unused[number - 1]
            cells.append(had[number - 1])
    return cells


def _edited(row: Row, item: Item, cells: list[Evidence | Quote | str], placer: QuotePlacer) -> Item:
    fields: dict[str, Any] = dict(item)
    asker = item.asker.stored() if item.asker else {}
    for name, cell in sheet.field_cells(item).items():
        if name != "id" and name in row.columns and row.text(name) != cell:
            target = asker if name in ("role", "scopes") else fields
            target.pop(name, None)
            target |= {name: sheet.field_value(row, name)} if name in row.fields else {}
            fields["asker"] = asker or None if target is asker else fields["asker"]
    fields |= _evidence(item, cells, placer)
    if not fields["evidence"]:
        fields["documents"] = _documents(row, item, placer)
    elif not item.evidence:
        fields["documents"] = ()
    try:
        edited = validate(Item, fields)
    except InputError as error:
        raise _Refused("; ".join(finding.message for finding in error.findings)) from None
    if lacks_evidence(edited) and not lacks_evidence(item):
        raise _Refused("a ready item of this kind needs evidence; quote some, or set its status to `draft`")
    return edited


def _evidence(item: Item, cells: list[Evidence | Quote | str], placer: QuotePlacer) -> dict[str, Any]:
    evidence: list[Evidence] = []
    dropped = [entry for entry in item.evidence if entry not in cells]
    for cell in cells:
        if isinstance(cell, Evidence):
            evidence.append(cell)
        elif isinstance(cell, Quote):
            found = placer.anchor([[cell]])
            if found.reasons:
                raise _Refused(found.reasons[0])
            evidence += [_successor(entry, dropped) for entry in found.evidence]
    return {"evidence": evidence, "unanchored": [cell for cell in cells if isinstance(cell, str)]}


def _new_documents(row: Row, item: Item) -> list[str]:
    """The document of a quote that was cleared is no new label."""
    had = {*item.documents, *(span.doc_id for span in item.spans())}
    return [name for name in sheet.lone_documents(row) if name not in had]


def _documents(row: Row, item: Item, placer: QuotePlacer) -> list[str]:
    """The documents that label an item with no quotes. One that the sheet does not show stays."""
    named, shown = sheet.lone_documents(row), enumerate(item.gold_documents, len(item.unanchored) + 1)
    cleared = {
        name for n, name in shown if sheet.numbered("document", n) in row.columns and name not in named
    }
    documents = [name for name in item.documents if name not in cleared]
    for name in _new_documents(row, item):
        if not (doc_id := placer.labelled(name)):
            raise _Refused(f"the corpus has no one document named {name}")
        documents.append(doc_id)
    return list(dict.fromkeys(documents))


def _successor(entry: Evidence, dropped: list[Evidence]) -> Evidence:
    """A quote that was only lengthened or shortened keeps its alternatives, which no cell shows."""
    for old in dropped:
        if old.doc_id == entry.doc_id and (old.quote in entry.quote or entry.quote in old.quote):
            return old if old.quote == entry.quote else Evidence.of(entry, *old.alternatives)
    return entry


def lacks_evidence(item: Item) -> bool:
    """Whether the item needs evidence that it does not have."""
    is_needed = item.status == "ready" and item.expected_behavior in ("answer", "refuse")
    return is_needed and not (item.evidence or item.documents)
