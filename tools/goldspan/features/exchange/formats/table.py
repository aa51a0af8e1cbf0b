"""Spreadsheets that people write in, and that `export table` gives them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from goldspan.core.model.item import Item, generated_id
from goldspan.core.text.fillers import is_total_label
from goldspan.features.exchange.formats import sheet
from goldspan.features.exchange.formats.as_written import joined, tidied
from goldspan.features.exchange.formats.cells import structured
from goldspan.features.exchange.formats.incoming import (
    Batch,
    ImportRequest,
    LeftOut,
    Match,
    Question,
    entries,
    only_file,
)
from goldspan.services.tables.reader import Row
from goldspan.services.tables.writer import without_formula_guard, write_rows

_ALWAYS = ("id", "question", "ground_truth_answer")


def read(request: ImportRequest) -> Batch:
    """Reads a spreadsheet that people wrote or edited."""
    return read_sheet(request, {"data_source": "expert_annotated"})


def read_sheet(request: ImportRequest, defaults: dict[str, Any]) -> Batch:
    """Reads each row as a question, with `defaults` for what it does not say."""
    batch, path = Batch(), only_file(request.path, "*.xlsx", "*.csv")
    unknown: dict[str, None] = {}
    for written in joined(_unguarded(request.rows(path, sheet.COLUMNS), path)):
        row = written if "item_version" in written.fields else tidied(written)
        if (
            isinstance(asked := row.fields.get("question"), str)
            and is_total_label(asked)
            and not sheet.quotes_of(row)
        ):
            batch.left_out.append(LeftOut(row.file, row.line, "is a row of totals"))
            continue
        question = _add(batch, row, defaults)
        question.chunk_ids = _chunk_ids(row, request.match)
        question.documents = [] if question.evidence or question.chunk_ids else sheet.lone_documents(row)
        question.exported_row = row
        question.cells = generated_id(sorted(map(str, (*written.fields.values(), *written.others.values()))))[
            :8
        ]
        unknown |= dict.fromkeys(
            name for name in written.others if name in question.fields.get("metadata", ())
        )
    if unknown:
        names = ", ".join(list(unknown)[:20])
        batch.notes.append(
            f"Columns kept under new items' `metadata`: {names}. --column FIELD=COLUMN maps one."
        )
    return batch


def _unguarded(rows: Iterator[Row], path: Path) -> Iterator[Row]:
    if path.suffix.lower() not in (".csv", ".tsv"):
        return rows
    return (
        row._replace(fields={name: without_formula_guard(cell) for name, cell in row.fields.items()})
        for row in rows
    )


def _add(batch: Batch, row: Row, defaults: dict[str, Any]) -> Question:
    fields = {name: value for name, value in defaults.items() if name not in row.columns}
    fields |= {name: sheet.field_value(row, name) for name in sheet.FIELDS if name in row.fields}
    if fields.get("query_type") == "unanswerable":
        fields.setdefault("expected_behavior", "abstain")
    asker = {name: fields.pop(name) for name in ("role", "scopes") if name in fields}
    metadata = to_jsonable_python(row.others, fallback=str, bytes_mode="base64", inf_nan_mode="null")
    if isinstance(whole := structured(metadata.get("asker")), dict):  # As `export flat` writes it.
        asker = whole | asker
        del metadata["asker"]
    if isinstance(inner := structured(metadata.get("metadata")), dict):
        del metadata["metadata"]
        metadata = inner | metadata
    quotes = [
        # Where a sheet has one column of documents, it serves every quote of the row.
        quote
        if sheet.numbered("document", number) in row.columns
        else quote._replace(document=row.text("document"))
        for number, quote in sheet.quotes_of(row).items()
    ]
    if unpaired := [
        name for name in sheet.lone_documents(row) if quotes and name not in [q.document for q in quotes]
    ]:
        metadata["documents"] = unpaired
    return batch.add(row, entries(quotes, "all"), **fields, asker=asker, metadata=metadata)


def _chunk_ids(row: Row, match: Match | None) -> list[list[str]]:
    ids = list(dict.fromkeys(sheet.words(row, "chunk_ids")))
    said: dict[str, Match] = {"1": "any", str(len(ids)): "all"}
    match = match or said.get(row.text("required_chunks_count"))
    if len(ids) > 1 and match is None:
        remedy = "Say what they mean: --match all if the answer needs them all, --match any if one is enough."
        raise row.error(f"has {len(ids)} chunk ids", remedy)
    return entries(ids, match or "all")


def write_template(path: Path) -> None:
    """Writes an empty sheet with the columns that an expert fills in."""
    labels = ("expected_behavior", "difficulty", "hallucination_risk")
    header = ["question", "correct_answer", "evidence", "document", "evidence_2", "document_2", *labels]
    choices = {name: sheet.choices(name) for name in labels}
    write_rows(path, [], (".xlsx", ".csv", ".tsv"), [*header, "key_points", "history", "notes"], choices)


def write_sheet(items: Sequence[tuple[Item, str]], path: Path) -> None:
    """Writes items with their state. There is always an empty pair of columns for one more quote."""
    quoted = [
        [*sheet.quote_cells(item), *(("", doc_id) for doc_id in item.gold_documents)][: sheet.MOST_QUOTES]
        for item, _ in items
    ]
    pairs = min(sheet.MOST_QUOTES, max(map(len, quoted), default=0) + 1)
    evidence = [sheet.numbered(name, n) for n in range(1, pairs + 1) for name in ("evidence", "document")]
    labels = [name for name in sheet.FIELDS if name not in (*_ALWAYS, "created_at")]
    rows = (
        sheet.field_cells(item)
        | dict(zip(evidence, (cell for pair in quotes for cell in pair), strict=False))
        | {"item_state": state, "item_version": sheet.version_of(item)}
        for (item, state), quotes in zip(items, quoted, strict=True)
    )
    header = [*_ALWAYS, *evidence, *labels, "item_state", "item_version"]
    choices = {name: sheet.choices(name) for name in labels}
    write_rows(path, rows, (".xlsx", ".csv", ".tsv"), header, choices)
