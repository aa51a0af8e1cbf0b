"""The usual hand-kept testset: a row for each question, with the ids of its chunks."""

from collections import Counter
from pathlib import Path

from goldspan.core.text.messages import counted
from goldspan.features.exchange.formats import sheet
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest
from goldspan.features.exchange.formats.outgoing import ExportSet, GoldItem
from goldspan.features.exchange.formats.table import read_sheet
from goldspan.services.tables.writer import write_rows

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
    """Reads an existing testset. Labels of its own making are kept, and not refused."""
    batch = read_sheet(request, {})
    foreign: Counter[str] = Counter()
    for question in batch.questions:
        question.exported_row, fields = None, question.fields
        if question.chunk_ids and question.evidence:  # Here the ids are the label.
            fields["provenance"] = {"quotes": [entry[0].text for entry in question.evidence]}
            question.evidence = []
        for name in ("query_type", "difficulty", "hallucination_risk", "data_source", "attack"):
            if name in fields and fields[name] not in sheet.choices(name):
                foreign[f"{name} `{fields[name]}`"] += 1
                fields["metadata"] = fields.get("metadata", {}) | {name: fields.pop(name)}
    for label, count in foreign.most_common(20):
        batch.notes.append(
            f"goldspan has no {label}; it is kept under `metadata` of {counted(count, 'item')}."
        )
    return batch


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes a row for each item, with the ids of its chunks."""
    write_rows(path, map(_row, gold.items), (".jsonl", ".json", ".csv", ".tsv", ".xlsx"), _HEADER)
    return gold.ids


def _row(one: GoldItem) -> dict[str, object]:
    fields = one.item.model_dump(mode="json", include=set(_HEADER))
    return fields | {"ground_truth_chunk_ids": one.cover, "required_chunks_count": len(one.cover)}
