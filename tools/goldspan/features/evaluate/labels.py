"""Reading people's labels, or a judge's, from qrels or a table."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.replies import without_reasoning
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.metrics import SLICES
from goldspan.features.evaluate.rules.result import Result
from goldspan.services.repository.files import read_whole
from goldspan.services.tables.columns import Columns
from goldspan.services.tables.reader import SUFFIXES, Row, read_rows
from goldspan.services.tables.trec import parse_qrels

_COLUMNS = Columns(
    {
        "id": ["item_id", "item"],
        "label": ["grade", "verdict", "correct", "faithful", "score", "value"],
        "group": [],
        "answer": [],
    }
    | {name: [] for name in SLICES},
    required=["id", "label"],
)
# A spreadsheet may have cut a long answer short.
_COMPARED = 1000
_WORDS = dict.fromkeys(["true", "yes", "y", "pass", "correct", "是", "对", "正确"], 1.0)
_WORDS |= dict.fromkeys(["false", "no", "n", "fail", "incorrect", "wrong", "否", "错", "错误"], 0.0)


class GivenLabel(NamedTuple):
    """One label, from 0 to 1."""

    value: float
    group: str | None
    slices: dict[str, tuple[str, ...]]
    answer: str = ""
    """The answer that was labelled, where the table has it."""


def read_labels(path: Path, relevant: int | None, encoding: str) -> dict[str, GivenLabel]:
    """Reads the labels by id. In qrels, an id is the query's and the document's."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES or "qrels" in path.name.lower():
        return {
            f"{query} {document}": GivenLabel(float(grade >= (relevant or 1)), None, {"query": (query,)})
            for query, grades in parse_qrels(read_whole(path), path).items()
            for document, grade in grades.items()
        }
    labels: dict[str, GivenLabel] = {}
    # An empty label is an item that nobody has come to yet.
    for row in (row for row in read_rows(path, _COLUMNS, encoding) if row.text("label")):
        if not row.text("id"):
            raise row.error("the row has a label and no id", "Add the item's id.")
        slices: dict[str, tuple[str, ...]] = {name: (row.text(name),) for name in SLICES if row.text(name)}
        label = GivenLabel(
            _value(row, relevant),
            row.text("group"),
            slices,
            answer if isinstance(answer := row.fields.get("answer"), str) else "",
        )
        if labels.setdefault(row.text("id"), label)[:3] != label[:3]:
            raise row.error(f"`{row.text('id')}` has two different labels", "Keep one of them.")
    if not labels:
        raise InputError.of("no-labels", "contains no label", "Fill in the `label` column.", file=path)
    return labels


def other_answers(labels: Mapping[str, GivenLabel], result: Result) -> Iterator[Finding]:
    """Warns of labels that were given to other answers than the result has, as after a new run."""

    def gist(answer: str) -> str:
        return letters_and_numbers(without_reasoning(answer))[:_COMPARED]

    shown = {item_id: label.answer for item_id, label in labels.items() if label.answer}
    other = [
        one.id for one in result.items if one.id in shown and gist(shown[one.id]) != gist(one.answer or "")
    ]
    remedy = "Those labels may be wrong here. Use the result from which the sheet was drawn."
    yield from caution("other-answer", "the labelled answer is not the result's", other, remedy)


def _value(row: Row, relevant: int | None) -> float:
    written = row.text("label").casefold()
    if written in _WORDS:
        return _WORDS[written]
    try:
        value = float(written)
    except ValueError:
        value = float("nan")
    if relevant is not None and not math.isnan(value):
        return float(value >= relevant)
    if not 0 <= value <= 1:
        remedy = "Write yes or no, or a number from 0 to 1 such as 0.5. For grades, pass --relevant."
        raise row.error(f"`{written[:40]}` is not a label", remedy)
    return value
