"""SQuAD, and sets in its shape: XQuAD, CMRC. An article is a document; several answers are alternatives."""

from goldspan.core.model.record import validate
from goldspan.features.exchange.formats.cells import Shape
from goldspan.features.exchange.formats.incoming import (
    Batch,
    ImportRequest,
    Quote,
    clean,
    only_file,
    verified_start,
)
from goldspan.services.tables.reader import Row
from goldspan.services.tables.text_lines import read_json

_BETWEEN_PARAGRAPHS = "\n\n"


class _Answer(Shape):
    text: str
    answer_start: int = -1


class _Question(Shape):
    id: str = ""
    question: str
    answers: list[_Answer] = []  # noqa: RUF012 - pydantic copies it
    is_impossible: bool = False


class _Paragraph(Shape):
    context: str
    qas: list[_Question]


class _Article(Shape):
    title: str = ""
    paragraphs: list[_Paragraph]


class _File(Shape):
    data: list[_Article]


def read(request: ImportRequest) -> Batch:
    """Reads the articles and their questions."""
    path, batch = only_file(request.path, "*.json"), Batch()
    for article in validate(_File, read_json(path, request.encoding), file=path).data:
        text = _BETWEEN_PARAGRAPHS.join(clean(paragraph.context) for paragraph in article.paragraphs)
        name, base = batch.add_document(f"{article.title.replace('/', '_') or path.stem}.txt", text + "\n"), 0
        for paragraph in article.paragraphs:
            for asked in paragraph.qas:
                _add(batch, Row(str(path), 0, asked.model_dump(), {}), asked, paragraph.context, name, base)
            base += len(clean(paragraph.context) + _BETWEEN_PARAGRAPHS)
    return batch


def _add(batch: Batch, row: Row, asked: _Question, context: str, name: str, base: int) -> None:
    if asked.is_impossible:
        batch.add(row, data_source="public", expected_behavior="abstain", query_type="unanswerable")
        return
    answers = [answer for answer in asked.answers if clean(answer.text).strip()]
    quotes = list(dict.fromkeys(_quote(answer, context, name, base) for answer in answers))
    first = clean(answers[0].text).strip() if answers else ""
    batch.add(
        row, [quotes] if quotes else [], ground_truth_answer=first, data_source="public", query_type="factual"
    )


def _quote(answer: _Answer, context: str, name: str, base: int) -> Quote:
    text, start = clean(answer.text), verified_start(context, answer.text, answer.answer_start)
    if start is None:
        if (count := clean(context).count(text)) != 1:
            return Quote(
                text, name, fault=f"its offset is wrong, and its paragraph contains it {count} times"
            )
        start = clean(context).index(text)
    return Quote(text, name, base + start)
