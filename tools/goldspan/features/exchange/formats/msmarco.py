"""MS MARCO: the ranking task's queries, qrels, collection and answers, or the QA task's rows."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import generated_id
from goldspan.features.exchange.formats.cells import Shape, shaped, text_list
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, Quote, entries
from goldspan.features.exchange.formats.qrels import add_judged
from goldspan.services.tables.reader import Columns, Row, read_rows
from goldspan.services.tables.text_lines import read_lines
from goldspan.services.tables.trec import read_judgments

_ROLES = {
    "qrels": r"qrels",
    "collection": r"^collection.*\.tsv$",
    "answers": r"\.(jsonl?|parquet)$",
    "queries": r"^(queries|topics)|queries\.tsv$",
}
_ANSWERS = Columns(
    {"id": ["query_id"], "question": ["query"], "answers": [], "passages": []}, required=["id"]
)
_NO_ANSWER = "No Answer Present."


class _Passage(Shape):
    passage_text: str
    is_selected: bool = False


class _Cells(Shape):
    passages: tuple[_Passage, ...] = ()


def read(request: ImportRequest) -> Batch:
    """Reads either task. A file's path finds the set's other files beside it."""
    files, batch, encoding = _files(request.path), Batch(), request.encoding
    answered = list(read_rows(files["answers"], _ANSWERS, encoding)) if "answers" in files else []
    if any("question" in row.fields for row in answered):
        for row in answered:
            _add_with_passages(batch, row, request)
        return batch
    if "queries" not in files:
        remedy = "Put the queries beside it, in a file whose name starts with `queries` or `topics`."
        raise InputError.of("usage", "has no questions", remedy, file=request.path)
    answers = {row.text("id"): _answer(row) for row in answered}
    queries = [
        row._replace(fields=row.fields | {"answer": answers.get(row.text("id"), "")})
        for row in _pairs(files["queries"], "question", encoding)
    ]
    asked = {row.text("id") for row in queries}
    batch.keep(answered, lambda row: row.text("id") in asked, "answers no query of the set")
    qrels = files.get("qrels")
    judgments = list(read_judgments(read_lines(qrels, encoding), qrels)) if qrels else []
    passages = _pairs(files["collection"], "text", encoding) if "collection" in files else ()
    add_judged(batch, request, queries, judgments, passages)
    return batch


def _files(path: Path) -> dict[str, Path]:
    found: dict[str, list[Path]] = {}
    for file in sorted((path if path.is_dir() else path.parent).iterdir()):
        role = next((role for role, name in _ROLES.items() if re.search(name, file.name.lower())), None)
        if file == path:
            role = role or "queries"
            # The QA task's file stands alone.
            if role == "answers" and "references" not in file.name:
                return {role: file}
        if role and file.is_file() and (role != "answers" or path.is_dir() or "references" in file.name):
            found.setdefault(role, []).append(file)
    if path.is_dir() and (several := next((files for files in found.values() if len(files) > 1), None)):
        cause = f"contains {', '.join(file.name for file in several[:10])}"
        raise InputError.of("usage", cause, "Give the path of the file of queries to import.", file=path)
    return {
        role: max(files, key=lambda file: SequenceMatcher(None, file.name, path.name).ratio())
        for role, files in found.items()
    }


def _pairs(path: Path, second: str, encoding: str) -> Iterator[Row]:
    """Lines of an id, a tab and a text, with no header and no quoting."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        name, tab, text = line.partition("\t")
        row = Row(str(path), number, {"id": name, second: text}, {})
        if line.strip() and not tab:
            raise row.error("has no tab", "Write an id, a tab and the text on each line.")
        if second == "question" and "\t" in text.strip():
            raise row.error("has more than two columns", "Keep only the id and the question.")
        if line.strip():
            yield row


def _answer(row: Row) -> str:
    return next((answer for answer in text_list(row, "answers") if answer != _NO_ANSWER), "")


def _add_with_passages(batch: Batch, row: Row, request: ImportRequest) -> None:
    lists = row.fields.get("passages")
    if isinstance(lists, dict) and all(isinstance(values, list) for values in lists.values()):
        row.fields["passages"] = [
            dict(zip(lists, one, strict=True)) for one in zip(*lists.values(), strict=False)
        ]
    selected = []
    for passage in shaped(_Cells, row).passages:
        name = batch.add_document(f"{generated_id(passage.passage_text)}.txt", passage.passage_text + "\n")
        if passage.is_selected:
            selected.append(Quote(batch.documents[name].rstrip(), name, 0, coarse=True))
    none = _NO_ANSWER in text_list(row, "answers") and not selected
    batch.add(
        row,
        entries(selected, request.match or "any"),
        ground_truth_answer=_answer(row),
        data_source="public",
        **{"expected_behavior": "abstain", "query_type": "unanswerable"} if none else {},
    )
