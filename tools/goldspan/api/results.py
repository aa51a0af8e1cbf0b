"""What scoring, comparing and checking return."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from goldspan.api.arguments import AnyPath, CompareArguments, file_errors, path_of
from goldspan.api.views import Row, Rows, Viewable, data_frame
from goldspan.core.model.errors import Finding
from goldspan.core.model.item import Split
from goldspan.core.model.record import validate
from goldspan.core.model.run import UsageName
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.compare import ResultLoader, compare_scored
from goldspan.features.evaluate.rules.comparison import Comparison, Flip
from goldspan.features.evaluate.rules.metrics import SLICES
from goldspan.features.evaluate.rules.paired import Difference
from goldspan.features.evaluate.rules.result import (
    Blame,
    Estimate,
    Gate,
    ItemScore,
    Result,
    SinceBaseline,
    Slice,
    Spread,
    StaleItem,
    Standing,
)
from goldspan.services.testset.files import DEFAULT_TESTSET

if TYPE_CHECKING:
    import pandas

_ITEM_COLUMNS = ("id", "question", "answer", "blame")


class Scores(Viewable):
    """A scored run. `metrics["recall@10"]` has a `mean`, an `interval` and `n`.

    `passed` says whether all `gates` passed. `items` has each item's scores, `stale` the items under review,
    `omitted` those with no reply, and `failures` what the system raised for each. `path` is the saved result.
    `standing` is `met`, `failed` or `no_bar`. `usage` has the latency, the tokens and the cost, and
    `baseline` the items that newly fail or pass.
    """

    def __init__(self, result: Result, path: Path, root: Path, failures: dict[str, str]) -> None:
        self._result, self._root = result, root
        self.path: Path = path
        self.system: str = result.system
        self.split: Split | None = result.split
        self.k: int = result.k
        self.metrics: dict[str, Estimate] = result.metrics
        self.slices: dict[str, dict[str, Slice]] = result.slices
        self.blame: dict[Blame, int] = result.blame
        self.items: Rows[ItemScore] = Rows(result.items, "item", _item_row, _ITEM_COLUMNS)
        self.stale: tuple[StaleItem, ...] = result.stale
        self.omitted: tuple[str, ...] = result.omitted
        self.failures: dict[str, str] = failures
        self.warnings: tuple[Finding, ...] = result.warnings
        self.gates: tuple[Gate, ...] = result.gates
        self.passed: bool = result.passed
        self.standing: Standing = result.standing
        self.usage: dict[UsageName, Spread] = result.usage
        self.baseline: SinceBaseline | None = result.baseline

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives one row for each scored item, with a column for each metric. NaN means not measured."""
        return self.items.to_pandas()

    def _summary(self) -> str:
        names = dict.fromkeys(name for name in ("pass", f"recall@{self.k}") if name in self.metrics)
        parts = [
            counted(len(self.items), "item"),
            *(f"{name} {self.metrics[name].mean:.3f}" for name in names),
            f"{len(self.stale):,} under review" if self.stale else "",
            f"{len(self.omitted):,} with no reply" if self.omitted else "",
            counted(len(self.warnings), "warning") if self.warnings else "",
            "" if self.passed else "a gate failed",
        ]
        return f"{self.system} on {self._result.testset}/{self.split}: {', '.join(filter(None, parts))}"

    def _table(self) -> Sequence[Row]:
        estimates = ((name, self.metrics[name]) for name in self._result.headline)
        return [
            {"metric": name, "mean": one.mean, "95% interval": _between(one.interval), "n": one.n}
            for name, one in estimates
        ]


def _between(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}"


def _item_row(item: ItemScore) -> Row:
    return {
        **{name: getattr(item, name) for name in (*_ITEM_COLUMNS, "reference", "group")},
        "reasons": "; ".join(item.reasons),
        **{name: next(iter(item.slices.get(name, ())), None) for name in SLICES if name != "tag"},
        "tags": list(item.slices.get("tag", ())),
        "label_in_doubt": item.label_in_doubt,
        **item.metrics,
        **{str(name): value for name, value in item.usage.items()},
    }


class ScoreComparison(Viewable):
    """Two scored runs side by side. `verdict`, `difference` and `p_value` are those of `metric`.

    `metrics` has the same for every metric, and `usage` for latency, tokens and cost. `improved` and
    `regressed` list the items that changed, and `passed` says whether all `gates` on change passed.
    """

    def __init__(self, found: Comparison) -> None:
        self._found = found
        self.metric: str = found.metric
        self.verdict: str = found.verdict
        self.difference: float = found.difference
        self.p_value: float = found.p_value
        self.detectable: float = found.detectable
        self.metrics: dict[str, Difference] = found.metrics
        self.usage: dict[str, Difference] = found.usage
        self.slices: dict[str, dict[str, Difference]] = found.slices
        self.improved: Rows[Flip] = Rows(found.improved, "item", asdict, ("id", "question", "a", "b"))
        self.regressed: Rows[Flip] = Rows(found.regressed, "item", asdict, ("id", "question", "a", "b"))
        self.left_out: tuple[str, ...] = found.left_out
        self.notes: tuple[str, ...] = found.notes
        self.warnings: tuple[Finding, ...] = found.warnings
        self.gates: tuple[Gate, ...] = found.gates
        self.passed: bool = all(gate.passed for gate in found.gates)

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives one row for each metric. `a` is its mean before, and `b` after."""
        return data_frame({"metric": name, **asdict(one)} for name, one in self.metrics.items())

    def _summary(self) -> str:
        change = f"{self.metric} {self.difference:+.3f}, p = {self.p_value:.3f}"
        gates = "" if self.passed else ", a gate failed"
        return f"{self._found.b} against {self._found.a}: {self.verdict} ({change}){gates}"

    def _table(self) -> Sequence[Row]:
        return [
            {"metric": name, "before": one.a, "after": one.b, "p": one.p_value, "verdict": one.verdict}
            for name, one in self.metrics.items()
            if name == self.metric or "@" not in name or name.endswith(f"@{self._found.k}")
        ]


@file_errors()
def compare(
    before: Scores | AnyPath,
    after: Scores | AnyPath,
    *,
    metric: str | None = None,
    shared: bool = False,
    k: int | None = None,
) -> ScoreComparison:
    """Says whether `after` really differs from `before`, as `goldspan compare` does.

    Each is what `evaluate` or `score` returned, the path of a result or a run, or the name of a saved result.
    `metric` decides the verdict. Across versions of the testset or corpus, `shared=True` uses the items that
    both have. A run is scored at `k`, or else at the other's. The gates are those of the repository that
    scored them, or for two paths that of the current folder.
    """
    given = validate(CompareArguments, {"metric": metric, "k": k})
    files = ResultLoader(DEFAULT_TESTSET, "dev")
    if scored := next((one for one in (after, before) if isinstance(one, Scores)), None):
        files = ResultLoader(scored._result.testset, scored.split or "dev", root=scored._root)
    sides = [
        one._result if isinstance(one, Scores) else path_of(name, one)
        for name, one in (("before", before), ("after", after))
    ]
    a, b = files.both(sides, given.metric, given.k)
    return ScoreComparison(compare_scored(a, b, ("before", "after"), given.metric, shared, files.root))


@dataclass(frozen=True, repr=False)
class CheckReport(Viewable):
    """What `check` found. It has `passed` unless one of the `findings` is an error.

    `on_base` has the findings that the base has too, and `items` is the number of items.
    """

    passed: bool
    items: int
    findings: Rows[Finding]
    on_base: Rows[Finding]

    def to_pandas(self) -> "pandas.DataFrame":
        """Gives one row for each finding."""
        return self.findings.to_pandas()

    def _summary(self) -> str:
        counts = f"{counted(self.items, 'item')}, {counted(len(self.findings), 'finding')}"
        return f"{'passed' if self.passed else 'failed'}: {counts}"

    def _table(self) -> Sequence[Row]:
        return self.findings._table()


def finding_rows(findings: Sequence[Finding]) -> Rows[Finding]:
    """Lists findings."""
    return Rows(findings, "finding", asdict, ("code", "severity", "item_id", "message", "remedy"))
