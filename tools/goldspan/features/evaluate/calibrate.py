"""`calibrate`: a judge's labels against people's."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.errors import Finding, InputError
from goldspan.features.evaluate.labels import GivenLabel, other_answers, read_labels
from goldspan.features.evaluate.results import saved_result
from goldspan.features.evaluate.rules.calibration import Calibration, LabelPair, calibration
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.result import Result


@dataclass(frozen=True)
class CalibrationResult:
    """A judge against people, overall and by slice."""

    overall: Calibration
    slices: dict[str, dict[str, Calibration]]
    warnings: tuple[Finding, ...]
    cross_fitted: int = 0
    """The labels that count because a model fitted without them judged their items."""


def calibrate(
    judge_path: Path, human_path: Path, metric: str | None, relevant: int | None, encoding: str = "utf-8"
) -> CalibrationResult:
    """Reads the judge's labels and people's, and measures how well they agree.

    An item on which a fitted judge was trained is left out, unless the judge's value there is cross-fitted.
    """
    saved = saved_result(judge_path)
    metric = metric or ("correctness" if saved and "correctness" in saved.metrics else "pass")
    trained_on = _learned_from(saved, metric, "trained_on") if saved else set()
    judged = _from_result(saved, metric, judge_path) if saved else read_labels(judge_path, relevant, encoding)
    human = read_labels(human_path, relevant, encoding)
    left_out = [key for key in human if key in trained_on]
    judged, human = (
        {k: label for k, label in given.items() if k not in trained_on} for given in (judged, human)
    )
    if left_out and judged.keys().isdisjoint(human):
        remedy = "Label a new sample, from `goldspan judge sample --seed 1`."
        raise InputError.of(
            "trained-on", "has only labels on which the judge was trained", remedy, file=human_path
        )
    if judged.keys().isdisjoint(human):
        cause = f"labels nothing that the judge did; its first id is `{next(iter(human))}`"
        raise InputError.of("nothing-shared", cause, "Use the same ids in both files.", file=human_path)
    labels, slices = [], defaultdict[str, defaultdict[str, list[LabelPair]]](lambda: defaultdict(list))
    for key, (value, group, own, _) in judged.items():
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
    remedy = "The judge would look better there than it is, so those items are left out."
    warnings += caution("trained-on", "labels on which the judge was trained", left_out, remedy)
    warnings += other_answers(human, saved) if saved else ()
    if overall.labelled < overall.judged and not overall.judge_weight:
        cause = "the judge adds nothing to the people's labels, so the two estimates are the same"
        remedy = (
            "PPI++ needs people's labels of both kinds on 20 groups or more, and a judge that follows them."
        )
        warnings.append(Finding("judge-adds-nothing", cause, remedy, severity="warning"))
    by_slice = {
        field: {name: calibration(found[name]) for name in sorted(found)} for field, found in slices.items()
    }
    cross_fitted = _learned_from(saved, metric, "cross_fitted") & human.keys() if saved else ()
    return CalibrationResult(overall, by_slice, tuple(warnings), len(cross_fitted))


def _from_result(result: Result, metric: str, path: Path) -> dict[str, GivenLabel]:
    if metric not in result.metrics:
        remedy = f"Name one with --metric: {', '.join(result.metrics)}."
        raise InputError.of("unknown-metric", f"has no `{metric}`", remedy, file=path)
    items = (item for item in result.items if metric in item.metrics)
    return {item.id: GivenLabel(item.metrics[metric], item.group, item.slices) for item in items}


def _learned_from(result: Result, metric: str, training: str) -> set[str]:
    """The items that a judge behind this metric met in training. Any judge may have decided `pass`."""
    return {
        item.id
        for item in result.items
        if any(one.training == training and metric in (one.metric, "pass") for one in item.opinions)
    }
