"""Examples for a LangSmith dataset, as `Client.create_examples` takes them."""

from pathlib import Path

from goldspan.core.chunking.ids import chunk_uuid
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.services.tables.writer import write_rows

CARRIES = ("ground_truth_answer", "expected_behavior", "history", "asker")


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes an example for each item."""
    rows = (
        {
            # The same on every export, so that `Client.update_examples` finds the example again.
            "id": chunk_uuid(f"{gold.testset}/{one.item.id}"),
            "inputs": one.item.model_dump(
                mode="json", include={"question", "history", "asker"}, exclude_defaults=True
            ),
            "outputs": {
                "answer": one.item.ground_truth_answer,
                "contexts": [text for _, text in one.passages],
                "chunk_ids": one.cover,
            },
            "metadata": one.labels(),
            "split": one.split,
        }
        for one in gold.items
    )
    write_rows(path, rows, (".jsonl", ".json"))
    return gold.ids
