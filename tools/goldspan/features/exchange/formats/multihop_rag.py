"""MultiHop-RAG: questions with facts from news articles, which are in `corpus.json` where it is at hand."""

from collections.abc import Iterator
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.features.exchange.formats.cells import Shape, shaped
from goldspan.features.exchange.formats.incoming import (
    UNSTATED_LABELLER,
    Batch,
    ImportRequest,
    LeftOut,
    Quote,
    only_file,
)
from goldspan.services.tables.reader import Columns, Row, read_rows
from goldspan.services.tables.text_lines import read_json

_COLUMNS = Columns(
    {"id": [], "question": ["query"], "answer": [], "question_type": [], "evidence_list": ["gold_list"]},
    required=["question"],
)
_ARTICLES = Columns({"title": [], "body": []}, required=["title", "body"])
_QUESTIONS, _ANSWERS = "queries.json", "ground_truth.json"


class _Fact(Shape):
    fact: str
    title: str = ""
    url: str | None = None


class _Cells(Shape):
    evidence_list: tuple[_Fact, ...] = ()


def read(request: ImportRequest) -> Batch:
    """Reads the questions, and the articles if they are beside them."""
    path = only_file(request.path, "MultiHopRAG.json", _QUESTIONS, "*.json")
    batch = Batch(notes=[UNSTATED_LABELLER])
    path = path.with_name(_QUESTIONS) if path.name == _ANSWERS else path
    names = {}
    if (corpus := path.with_name("corpus.json")).is_file():
        for article in read_rows(corpus, _ARTICLES, request.encoding):
            title = article.text("title")
            text = f"# {title}\n\n{article.text('body')}\n"
            names[title] = batch.add_document(f"{title.replace('/', '_')}.md", text)
    for row in _rows(path, request, batch):
        facts, kind = shaped(_Cells, row).evidence_list, row.text("question_type")
        batch.add(
            row,
            [[Quote(fact.fact, names.get(fact.title.strip(), ""))] for fact in facts],
            data_source="public",
            expected_behavior="abstain" if kind == "null_query" else "answer",
            query_type="unanswerable" if kind == "null_query" else "multi_hop",
            tags=[kind] if kind else [],
            provenance={"articles": [fact.url or fact.title for fact in facts]} if facts else {},
        )
    return batch


def _rows(path: Path, request: ImportRequest, batch: Batch) -> Iterator[Row]:
    """Some copies keep answers and evidence in a second file, by id."""
    beside = path.with_name(_ANSWERS)
    answers = read_json(beside, request.encoding) if path.name == _QUESTIONS and beside.is_file() else {}
    if not isinstance(answers, dict) or not all(isinstance(answer, dict) for answer in answers.values()):
        raise InputError.of(
            "schema", "must contain an object for each question's id", "Correct it.", file=beside
        )
    for row in request.rows(path, _COLUMNS):
        answer = answers.pop(row.text("id"), {})
        yield row._replace(fields={key: value for key, value in answer.items() if value} | row.fields)
    batch.left_out += [LeftOut(str(beside), None, "answers no question of the set", name) for name in answers]
