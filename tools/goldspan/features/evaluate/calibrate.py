"""`calibrate`: a judge's labels against people's."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import Finding, InputError
from goldspan.features.evaluate.results import saved_result
from goldspan.features.evaluate.rules.calibration import Calibration, LabelPair, calibration
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.metrics import SLICES
from goldspan.features.evaluate.rules.result import Result
from goldspan.services.repository.files import read_whole
from goldspan.services.tables.columns import Columns
from goldspan.services.tables.reader import SUFFIXES, Row, read_rows
from goldspan.services.tables.trec import parse_qrels

_COLUMNS = Columns(
    {"id": ["item_id", "item"], "label": ["grade", "verdict", "correct", "score", "value"], "group": []}
    | {name: [] for name in SLICES},
    required=["id", "label"],
)
_WORDS = dict.fromkeys(["true", "yes", "y", "pass", "correct", "是", "对", "正确"], 1.0)
_WORDS |= dict.fromkeys(["false", "no", "n", "fail", "incorrect", "wrong", "否", "错", "错误"], 0.0)


class _Labelled(NamedTuple):
    value: float
    group: str | None
    slices: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class CalibrationResult:
    """A judge against people, overall and by slice."""

    overall: Calibration
    slices: dict[str, dict[str, Calibration]]
    warnings: tuple[Finding, ...]


def calibrate(
    judge_path: Path, human_path: Path, metric: str | None, relevant: int | None, encoding: str = "utf-8"
) -> CalibrationResult:
    """Reads the judge's labels and people's, and measures how well they agree."""
    saved = saved_result(judge_path)
    judged = _from_result(saved, metric, judge_path) if saved else _read(judge_path, relevant, encoding)
    human = _read(human_path, relevant, encoding)
    if judged.keys().isdisjoint(human):
        cause = f"labels nothing that the judge did; its first id is `{next(iter(human))}`"
        raise InputError.of("nothing-shared", cause, "Use the same ids in both files.", file=human_path)
    labels, slices = [], defaultdict[str, defaultdict[str, list[LabelPair]]](lambda: defaultdict(list))
    for key, (value, group, own) in judged.items():
        person = human.get(key)
        labels.append(LabelPair(value, person.value if person else None, (group, None if group else key)))
        for field, names in ((person.slices if person else {}) | own).items():
            for name in names:
                slices[field][name].append(labels[-1])
    overall = calibration(labels)
    remedy = "The judge gave them no label, so they are left out."
    warnings = list(
        caution("not-judged", "labelled only by people", [k for k in human if k not in judged], remedy)
    )
    if overall.labelled < overall.judged and not overall.judge_weight:
        cause = "the judge adds nothing to the people's labels, so the two estimates are the same"
        remedy = (
            "PPI++ needs people's labels of both kinds on 20 groups or more, and a judge that follows them."
        )
        warnings.append(Finding("judge-adds-nothing", cause, remedy, severity="warning"))
    by_slice = {
        field: {name: calibration(found[name]) for name in sorted(found)} for field, found in slices.items()
    }
    return CalibrationResult(overall, by_slice, tuple(warnings))


def _from_result(result: Result, metric: str | None, path: Path) -> dict[str, _Labelled]:
    metric = metric or ("correctness" if "correctness" in result.metrics else "pass")
    if metric not in result.metrics:
        remedy = f"Name one with --metric: {', '.join(result.metrics)}."
        raise InputError.of("unknown-metric", f"has no `{metric}`", remedy, file=path)
    items = (item for item in result.items if metric in item.metrics)
    return {item.id: _Labelled(item.metrics[metric], item.group, item.slices) for item in items}


def _read(path: Path, relevant: int | None, encoding: str) -> dict[str, _Labelled]:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES or suffix == ".txt" or "qrels" in path.name.lower():
        return {
            f"{query} {document}": _Labelled(float(grade >= (relevant or 1)), None, {"query": (query,)})
            for query, grades in parse_qrels(read_whole(path), path).items()
            for document, grade in grades.items()
        }
    labels: dict[str, _Labelled] = {}
    # An empty label is an item that nobody has come to yet.
    for row in (row for row in read_rows(path, _COLUMNS, encoding) if row.text("label")):
        if not row.text("id"):
            raise row.error("the row has a label and no id", "Add the item's id.")
        slices: dict[str, tuple[str, ...]] = {name: (row.text(name),) for name in SLICES if row.text(name)}
        label = _Labelled(_value(row, relevant), row.text("group"), slices)
        if labels.setdefault(row.text("id"), label) != label:
            raise row.error(f"`{row.text('id')}` has two different labels", "Settle on one.")
    if not labels:
        raise InputError.of("no-labels", "holds no label", "Fill in the `label` column.", file=path)
    return labels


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
