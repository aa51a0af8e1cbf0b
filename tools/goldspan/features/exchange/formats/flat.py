"""The usual hand-kept testset: a row for each question, with the ids of its chunks."""

from pathlib import Path

from goldspan.features.exchange.formats.incoming import Batch, ImportRequest
from goldspan.features.exchange.formats.outgoing import ExportSet, GoldItem
from goldspan.features.exchange.formats.table import read_sheet
from goldspan.services.tables.writer import write_rows

CARRIES = ("ground_truth_answer", "expected_behavior", "history", "asker")
_HEADER = (
    "id",
    "question",
    "query_type",
    "difficulty",
    "ground_truth_chunk_ids",
    "ground_truth_answer",
    "required_chunks_count",
    "hallucination_risk",
    "data_source",
    "created_at",
    "notes",
    "expected_behavior",
    "labelled_by",
    "history",
    "asker",
)


def read(request: ImportRequest) -> Batch:
    """Reads an existing testset."""
    batch = read_sheet(request, {})
    for question in batch.questions:
        question.exported_row, fields = None, question.fields
        if question.chunk_ids and question.evidence:  # Here the ids are the label.
            fields["provenance"] = {"quotes": [entry[0].text for entry in question.evidence]}
            question.evidence = []
    return batch


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes a row for each item, with the ids of its chunks."""
    write_rows(path, map(_row, gold.items), (".jsonl", ".json", ".csv", ".tsv", ".xlsx"), _HEADER)
    return gold.ids


def _row(one: GoldItem) -> dict[str, object]:
    fields = one.item.model_dump(mode="json", include=set(_HEADER))
    return fields | {"ground_truth_chunk_ids": one.cover, "required_chunks_count": len(one.cover)}
