"""Ragas testsets, of 0.1 and of later versions."""

import json
import re
from pathlib import Path

from goldspan.features.exchange.formats.cells import text_list
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, Quote, entries, only_file
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.services.tables.reader import Columns
from goldspan.services.tables.writer import write_rows

CARRIES = ("ground_truth_answer",)
_COLUMNS = Columns(
    {
        "id": [],
        "question": ["user_input"],
        # Not `answer`: in a file of results, that is what the system said.
        "reference": ["ground_truth"],
        "ground_truths": [],
        "reference_contexts": ["ground_truth_context", "contexts"],
        "maker": ["synthesizer_name", "evolution_type"],
    },
    required=["question"],
)
_HOP = re.compile(r"^\s*<\d+-hop>\s*")
# By the start of the name of what made the question: `single_hop_...`, or the older `simple`.
_QUERY_TYPES = {"multi": "multi_hop", "reasoning": "reasoning", "conditional": "reasoning"}
_QUERY_TYPES |= dict.fromkeys(("single", "simple", "specific"), "factual")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_OURS = "goldspan"


def read(request: ImportRequest) -> Batch:
    """Reads a testset, taking its contexts as coarse evidence."""
    batch, path = Batch(), only_file(request.path, "*.json*", "*.csv")
    for row in request.rows(path, _COLUMNS):
        maker = "" if row.text("maker") == _OURS else row.text("maker")
        answer = row.text("reference") or "\n".join(text_list(row, "ground_truths"))
        quotes = [Quote(_HOP.sub("", text), coarse=True) for text in text_list(row, "reference_contexts")]
        batch.add(
            row,
            entries(quotes, request.match or "all"),
            ground_truth_answer="" if answer == "nan" else answer,
            query_type=next((kind for start, kind in _QUERY_TYPES.items() if maker.startswith(start)), None),
            **{"data_source": "synthetic", "labelled_by": "ragas", "tags": [maker]} if maker else {},
        )
    return batch


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes a Ragas sample for each item."""
    rows = (
        {
            "user_input": one.item.question,
            "reference": one.item.ground_truth_answer,
            "reference_contexts": [text for _, text in one.passages],
            "reference_context_ids": one.cover,
            "synthesizer_name": _OURS,
            "id": one.item.id,
        }
        for one in gold.items
    )
    write_rows(path, rows, (".jsonl", ".json"))
    # Ragas opens the file in the system's encoding, which on Windows garbles all but JSON's escapes.
    escaped = _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], path.read_bytes().decode())
    path.write_bytes(escaped.encode())
    return gold.ids
