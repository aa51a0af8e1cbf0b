"""BEIR: a folder with `corpus.jsonl`, `queries.jsonl` and `qrels/*.tsv`."""

import csv
from pathlib import Path

from goldspan.features.exchange.formats.incoming import Batch, ImportRequest
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.features.exchange.formats.qrels import add_judged
from goldspan.services.tables.reader import Columns, read_rows
from goldspan.services.tables.text_lines import read_lines
from goldspan.services.tables.trec import read_judgments
from goldspan.services.tables.writer import write_rows

CARRIES = ("alternatives", "expected_behavior", "history", "asker")
_QUERIES = Columns(
    {"id": [], "question": ["text"], "answer": ["metadata.answer"]}, required=["id", "question"]
)
_PASSAGES = Columns({"id": [], "title": [], "text": []}, required=["id", "text"])
# BEIR's loader reads `test` unless it is told otherwise.
_QRELS = "qrels/test.tsv"


def read(request: ImportRequest) -> Batch:
    """Reads a BEIR folder. The path of one qrels file takes only the queries that it judges."""
    path, batch = request.path, Batch()
    one_split = path.suffix.lower() == ".tsv"
    folder = path if path.is_dir() else path.absolute().parent
    folder = folder.parent if folder.name == "qrels" else folder
    files = [path] if one_split else sorted(folder.glob("qrels/*.tsv")) + sorted(folder.glob("qrels*.tsv"))
    judgments = [one for file in files for one in read_judgments(read_lines(file, request.encoding), file)]
    queries = list(request.rows(folder / "queries.jsonl", _QUERIES))
    if one_split:
        judged = {judgment.query_id for judgment in judgments}
        queries = batch.keep(queries, lambda row: row.text("id") in judged, f"is not judged in {path.name}")
    corpus = folder / "corpus.jsonl"
    passages = read_rows(corpus, _PASSAGES, request.encoding) if corpus.is_file() else ()
    add_judged(batch, request, queries, judgments, passages)
    return batch


def write(gold: ExportSet, path: Path) -> list[str]:
    """Writes a BEIR folder, with every chunk and the items that have a relevant one."""
    judged = [one for one in gold.items if one.relevant]
    (path / _QRELS).parent.mkdir(parents=True)
    chunks = ({"_id": chunk.chunk_id, "title": chunk.clause, "text": text} for chunk, text in gold.chunks())
    write_rows(path / "corpus.jsonl", chunks)
    queries = ({"_id": one.item.id, "text": one.item.question, "metadata": one.labels()} for one in judged)
    write_rows(path / "queries.jsonl", queries)
    with (path / _QRELS).open("w", encoding="utf-8", newline="") as file:
        lines = csv.writer(file, delimiter="\t", lineterminator="\n")
        lines.writerow(["query-id", "corpus-id", "score"])
        lines.writerows((one.item.id, name, 1) for one in judged for name in one.relevant)
    return [one.item.id for one in judged]
