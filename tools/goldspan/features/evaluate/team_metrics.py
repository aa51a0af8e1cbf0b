"""A team's own metrics: Python functions that are given an item and a reply."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, SupportsFloat

from goldspan.core.model.errors import Finding
from goldspan.core.model.run import Run
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.functions import imported_function, resolved
from goldspan.features.evaluate.judges import passage_texts
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.metrics import TEAM
from goldspan.features.evaluate.rules.result import ItemScore
from goldspan.features.evaluate.settings import ScoringSettings

MetricFunction = Callable[..., object]
_REMEDY = (
    "A metric takes `item` and `reply`, and returns a number from 0 to 1, or None where it does not apply."
)


@dataclass
class TeamScores:
    """What the team's functions gave."""

    values: defaultdict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    """By item, then by metric."""
    faults: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """By metric, then by item: why there is no value."""

    def added_to(self, item: ItemScore) -> ItemScore:
        """Gives an item's score with the team's metrics in it."""
        failed = tuple(name for name, faults in self.faults.items() if item.id in faults)
        if not failed and item.id not in self.values:
            return item
        metrics = item.metrics | self.values[item.id]
        return item.model_copy(update={"metrics": metrics, "unmeasured": (*item.unmeasured, *failed)})

    def warnings(self) -> Iterator[Finding]:
        """Yields one warning for each metric that failed somewhere, with its first cause."""
        for name, faults in self.faults.items():
            what = f"`{name}` gave no value ({next(iter(faults.values()))})"
            yield from caution("metric-failed", what, list(faults), _REMEDY)


def team_scores(
    scoring_set: ScoringSet, run: Run, cases: Sequence[AnsweredItem], settings: ScoringSettings
) -> TeamScores:
    """Calls each function on each item. A fault leaves it unmeasured, and an omitted item scores zero."""
    scores, root = TeamScores(), scoring_set.project.root
    functions: dict[str, str | MetricFunction] = {**settings.metrics, **scoring_set.functions}
    for name, given in functions.items():
        with (
            imported_function(given, root, "no-metric")
            if isinstance(given, str)
            else nullcontext(given) as function
        ):
            for done, case in enumerate(cases, 1):
                passages = passage_texts(scoring_set, run, case, settings.k)
                value = _value(function, case, _reply(case, passages))
                if case.omitted and value is not None:
                    value = 0.0
                if isinstance(value, str):
                    scores.faults[TEAM + name][case.item.id] = value
                elif value is not None:
                    scores.values[case.item.id][TEAM + name] = value
                scoring_set.progress(TEAM + name, done, len(cases))
    return scores


def _reply(case: AnsweredItem, passages: list[str]) -> dict[str, Any]:
    usage = {str(name): amount for name, amount in case.usage.items()}
    return {"answer": case.answer, "behavior": case.behavior, "passages": passages, **usage}


def _value(function: MetricFunction, case: AnsweredItem, reply: dict[str, Any]) -> float | str | None:
    """A string says what went wrong."""
    try:
        given = resolved(function(case.item.model_copy(deep=True), reply))
        if given is None:
            return None
        if isinstance(given, SupportsFloat) and 0 <= float(given) <= 1:
            return float(given)
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"[:200]
    return f"it returned {given!r}"[:200]
