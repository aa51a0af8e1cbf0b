"""What `score` saves, and `compare`, `calibrate` and `report` read."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import Finding
from goldspan.core.model.item import Asker, JsonObject, Split, Turn
from goldspan.core.model.record import Record
from goldspan.core.model.run import Retrieved, UsageName
from goldspan.features.evaluate.rules.metrics import EVERY_ITEM, MetricName, headline

Blame = Literal["ingestion", "retrieval", "generation", "behavior", "permission"]
BLAMES: tuple[Blame, ...] = get_args(Blame)
Basis = Literal[
    "key_points",
    "exact_match",
    "amounts",
    "yes_or_no",
    "word_overlap",
    "fitted_judge",
    "llm",
    "behavior",
    "forbidden_claims",
    "citations",
    "retrieval",
]
"""What decided whether an item passed."""
Standing = Literal["met", "failed", "no_bar"]
"""How a system stands against the team's gates."""
Withheld = Literal["question", "answer"]
"""What a page leaves out of an item. `answer`: all its text but the question. `question`: that too."""
RESULT_FORMAT = 1
DECIMALS = 6
"""Of an item's scores in a summary. A smaller difference between two scores is none."""


class Estimate(Record):
    """A mean with its 95% interval."""

    mean: float
    n: int
    interval: tuple[float, float]


class Spread(Record):
    """How the latency, the tokens or the cost are spread over the `n` items that have a value."""

    mean: float
    median: float
    p95: float
    max: float
    total: float
    n: int


class Opinion(Record):
    """What one judge made of one item. A call that failed has no value, and the reason says why."""

    metric: str
    judge: str
    value: float | None
    reason: str
    fitted: bool = False
    """Whether the judge is one fitted to the team's labels, and not an LLM."""
    training: Literal["cross_fitted", "trained_on"] | None = None
    """For an item that the judge learned from: whether a model fitted without it gave the value."""

    @model_serializer(mode="wrap")
    def _without_fitting(self, serialize: SerializerFunctionWrapHandler) -> dict[str, object]:
        """An LLM's opinion has no fields of a fitted judge."""
        fields = serialize(self).items()
        return {name: value for name, value in fields if self.fitted or name not in ("fitted", "training")}


class EvidenceFound(Record):
    """How much of one entry of the evidence the top k hold, and whether any chunk has it."""

    share: float
    in_chunks: bool


class ItemScore(Record):
    """One item's metrics, and why it failed if it did."""

    id: str
    digest: str
    meaning: str | None = None
    """A digest of what is asked and what is a right reply. Pinning the evidence again leaves it the same."""
    group: str | None = None
    question: str | None = None
    history: tuple[Turn, ...] = ()
    asker: Asker | None = None
    slices: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    metrics: dict[MetricName, float]
    blame: Blame | None = None
    """Absent where the item passed."""
    decided_by: Basis | None = None
    reasons: tuple[str, ...] = ()
    reference: str | None = None
    key_points: tuple[str, ...] = ()
    forbidden_claims: tuple[str, ...] = ()
    answer: str | None = None
    evidence: tuple[tuple[Retrieved, ...], ...] = ()
    """For each entry, the spans of which any one serves."""
    found: tuple[EvidenceFound, ...] = ()
    """One for each entry."""
    retrieved: tuple[Retrieved, ...] = ()
    unplaced: dict[int, str] = Field(default_factory=dict)
    """By rank, how the text starts of each passage of the top k that has no place."""
    cited: tuple[Retrieved, ...] | None = None
    """Absent where the run has no citations."""
    leaks: tuple[Retrieved, ...] = ()
    """What was retrieved that the asker may not read."""
    opinions: tuple[Opinion, ...] = ()
    unmeasured: tuple[str, ...] = ()
    """Metrics that apply but got no value, and `pass` if it lacks a judge's opinion that could undo it."""
    usage: dict[UsageName, float] = Field(default_factory=dict)
    leads: tuple[Retrieved, ...] = ()
    """New passages that may change the right answer, and that nobody has adopted or dismissed."""

    def has(self, metric: str) -> bool:
        """Whether the metric was measured in full."""
        return metric in self.metrics and metric not in self.unmeasured

    def needs(self, metric: str) -> bool:
        """Whether the metric applies to the item, measured or not."""
        return metric in self.metrics or metric in self.unmeasured

    def is_in(self, slice_name: str) -> bool:
        """Whether the item is in a slice such as `tag=billing`."""
        field, _, value = slice_name.partition("=")
        return slice_name == EVERY_ITEM or value in self.slices.get(field, ())

    @property
    def label_in_doubt(self) -> bool:
        """Whether the item failed while it has an open lead, so that the label may be at fault."""
        return bool(self.leads) and self.blame not in (None, "permission")

    @property
    def high_risk(self) -> bool:
        """Whether the item's risk of hallucination is high."""
        return "high" in self.slices.get("hallucination_risk", ())

    @property
    def expects_refusal(self) -> bool:
        """Whether the asker may not have the answer."""
        return "refuse" in self.slices.get("expected_behavior", ())

    @property
    def gold_places(self) -> list[Place]:
        """The places of the item's evidence."""
        return [place for entry in self.evidence for span in entry if (place := span.place)]


class StaleItem(Record):
    """An item under review, which is never scored."""

    id: str
    question: str
    high_risk: bool
    reasons: tuple[str, ...]


class Slice(Record):
    """The metrics of the items that share one value of a field."""

    items: int
    metrics: dict[str, Estimate]
    blame: dict[Blame, int]


class Consistency(Record):
    """Of the groups with several scored items, the share whose items all pass or all fail."""

    consistent: Estimate
    mixed_groups: tuple[str, ...]


class CorpusCoverage(Record):
    """How much of the corpus the scored items' evidence touches."""

    documents: int
    cited_documents: int
    chunks: int
    cited_chunks: int
    model_labelled: int


class Placement(Record):
    """Of the retrieved passages, how many the corpus holds only in part, and how many not at all."""

    passages: int
    partly_placed: int
    unplaced: int
    lowered: tuple[str, ...]
    """The items that have such a passage and lack some evidence, so that their scores may be too low."""


class Gate(Record):
    """One condition on a result, and whether it was met."""

    name: str
    passed: bool
    detail: str
    items: tuple[str, ...] = ()
    """For a gate on new failures, the items that it counted."""

    @property
    def sets_bar(self) -> bool:
        """Whether the gate is about the system. The two stale gates are about the testset."""
        return self.name not in ("stale_share", "stale_high_risk")


def standing_of(gates: Sequence[Gate]) -> Standing:
    """Says whether the team's bar is met. Passing only the stale gates means that no bar is set."""
    if not all(gate.passed for gate in gates):
        return "failed"
    return "met" if any(gate.sets_bar for gate in gates) else "no_bar"


class SinceBaseline(Record):
    """The earlier result that this one was held to, and the items whose outcome changed."""

    name: str
    newly_failed: tuple[str, ...]
    newly_passed: tuple[str, ...]


class Holdout(Record):
    """The release that the scored holdout matches, and what has changed since."""

    release: str
    differences: tuple[str, ...]
    """How the corpus and the chunking differ from the release's."""


class Versions(Record):
    """Digests of what was scored against. With qrels there is only the first."""

    testset: str
    corpus: str | None = None
    manifest: str | None = None
    chunking: JsonObject | None = None
    goldspan: str


class Measured(Record):
    """How many items the judges gave a value for, of those that they were to."""

    measured: int
    of: int


class Result(Record):
    """The scores of one run: for each item, by slice and overall."""

    result_format: Literal[1]
    system: str
    testset: str
    split: Split | None = None
    """Absent where the run was scored against qrels."""
    k: int
    versions: Versions
    chunking_of_run: bool = False
    """Whether `versions.chunking` is the one that the run was made with, and not that of the scoring."""
    holdout: Holdout | None = None
    baseline: SinceBaseline | None = None
    metrics: dict[MetricName, Estimate]
    usage: dict[UsageName, Spread] = Field(default_factory=dict)
    judged: dict[str, Measured] = Field(default_factory=dict)
    blame: dict[Blame, int] = Field(default_factory=dict)
    passes_by: dict[Basis, int] = Field(default_factory=dict)
    """How many passes rest on each kind of check."""
    high_risk_failures: tuple[str, ...] = ()
    labels_in_doubt: tuple[str, ...] = ()
    """The failed items that have an open lead."""
    omitted: tuple[str, ...] = ()
    stale: tuple[StaleItem, ...] = ()
    gates: tuple[Gate, ...] = ()
    gate_settings: str | None = None
    """A digest of the settings that the gates came from."""
    warnings: tuple[Finding, ...] = ()
    consistency: Consistency | None = None
    coverage: CorpusCoverage | None = None
    placement: Placement | None = None
    """Absent where every passage was placed whole."""
    slices: dict[str, dict[str, Slice]] = Field(default_factory=dict)
    documents: dict[str, str] = Field(default_factory=dict)
    """A digest of each document that a span lies in, so that it is never read against another text."""
    withheld: dict[str, Withheld] | None = None
    """By id, the items that may hold confidential text. Absent where that is not known."""
    items: tuple[ItemScore, ...]

    @property
    def passed(self) -> bool:
        """Whether every gate passed."""
        return all(gate.passed for gate in self.gates)

    @property
    def standing(self) -> Standing:
        """Whether the team's bar is met, has failed, or is not set."""
        return standing_of(self.gates)

    @property
    def failed_gates(self) -> list[Gate]:
        """The gates that did not pass."""
        return [gate for gate in self.gates if not gate.passed]

    @property
    def headline(self) -> list[str]:
        """The names of the metrics, leaving out other ranks than `k`."""
        return headline(self.k, self.metrics)

    @property
    def main_metric(self) -> str:
        """What a comparison is decided on, unless another is named."""
        answered = "behavior" in self.metrics or f"recall@{self.k}" not in self.metrics
        return "pass" if answered else f"recall@{self.k}"
