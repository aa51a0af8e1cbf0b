"""DeepEval's goldens."""

from pathlib import Path

from goldspan.features.exchange.formats.cells import structured, text_list
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, Quote, entries, only_file
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.services.tables.reader import Columns
from goldspan.services.tables.writer import write_rows

CARRIES = ("ground_truth_answer", "expected_behavior", "history", "asker")
# DeepEval joins contexts with a bare `|`. In a table or a command, a bar has a space or a rule beside it.
_BETWEEN_CONTEXTS = r"(?<=\S)(?<![-:]-)(?<!-:)\|(?=\S)(?!:?--)"
_COLUMNS = Columns(
    {
        "question": ["input"],
        "answer": ["expected_output"],
        **{name: [] for name in ("context", "source_file", "additional_metadata", "name", "comments")},
    },
    required=["question"],
)


def read(request: ImportRequest) -> Batch:
    """Reads goldens, taking their contexts as coarse evidence."""
    batch, path = Batch(), only_file(request.path, "*.json", "*.jsonl", "*.csv")
    for row in request.rows(path, _COLUMNS):
        source, extra = row.text("source_file"), structured(row.fields.get("additional_metadata"))
        extra = extra if isinstance(extra, dict) else {}
        # Only the synthesizer records a source file or evolutions.
        made = "id" not in extra and (source or "evolutions" in extra)
        quotes = [Quote(text, source, coarse=True) for text in text_list(row, "context", r"\|")]
        question = batch.add(
            row,
            entries(quotes, request.match or "all"),
            id=str(extra.get("id") or ""),
            notes=row.text("comments"),
            provenance={name: row.text(name) for name in ("name", "source_file") if row.text(name)},
            metadata={name: value for name, value in extra.items() if name != "id"},
            **{"data_source": "synthetic", "labelled_by": "deepeval"} if made else {},
        )
        if isinstance(structured(row.fields.get("context")), str) and "|" in row.text("context"):
            whole = [
                Quote(text, source, coarse=True) for text in text_list(row, "context", _BETWEEN_CONTEXTS)
            ]
            question.rejoined = entries(whole, request.match or "all")
    return batch


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes goldens as JSON or JSONL.

    No CSV: there DeepEval joins a list with `|`, which Markdown tables are full of.
    """
    rows = (
        {
            "input": one.item.question,
            "expected_output": one.item.ground_truth_answer,
            "context": [text for _, text in one.passages],
            "source_file": one.passages[0][0] if one.passages else None,
            "name": one.item.id,
            "additional_metadata": one.labels() | {"ground_truth_chunk_ids": one.cover},
        }
        for one in gold.items
    )
    write_rows(path, rows, (".json", ".jsonl"))
    return gold.ids
