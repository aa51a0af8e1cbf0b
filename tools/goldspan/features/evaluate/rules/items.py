"""One item's scores, whether it passed, and which layer is to blame if not."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from goldspan.core.model.item import Behavior, Item
from goldspan.core.model.record import digest_of
from goldspan.core.model.run import Retrieved, UsageName
from goldspan.features.evaluate.rules.evidence import Entries, credited, retrieval_metrics, shares
from goldspan.features.evaluate.rules.generation import (
    Marks,
    mark_behavior,
    mark_citations,
    mark_content,
    mark_grounding,
)
from goldspan.features.evaluate.rules.metrics import DECIDING, SLICES
from goldspan.features.evaluate.rules.result import Basis, Blame, EvidenceFound, ItemScore, Opinion
from goldspan.features.evaluate.settings import ScoringSettings

_UNPLACED_KEPT = 500
_MEANING = {
    "question",
    "history",
    "asker",
    "expected_behavior",
    "ground_truth_answer",
    "key_points",
    "forbidden_claims",
}


@dataclass(frozen=True)
class AnsweredItem:
    """An item with today's evidence, and a system's reply to it."""

    item: Item
    group: str | None
    entries: Entries
    """Empty where nothing should be retrieved."""
    retrieved: Sequence[Retrieved] = ()
    leaks: Sequence[Retrieved] = ()
    answer: str | None = None
    """None if the run has no answers at all; blank if only this one is missing."""
    behavior: Behavior | None = None
    cited: Sequence[Retrieved] | None = None
    omitted: bool = False
    unplaced: Mapping[int, str] = field(default_factory=dict)
    """By rank, the text of each passage that has no place."""
    usage: Mapping[UsageName, float] = field(default_factory=dict)
    leads: Sequence[Retrieved] = ()


def score_case(
    case: AnsweredItem,
    settings: ScoringSettings,
    generates: bool,
    opinions: Sequence[Opinion] = (),
    passages: Sequence[str] = (),
) -> ItemScore:
    """Scores one item, and names the layer to blame if it fails.

    `generates` says whether the run has answers or behaviours for any item. `passages` are the texts
    of the top k.
    """
    item, judged = case.item, _panel(opinions)
    ranked = credited(case.entries, case.retrieved)
    metrics = retrieval_metrics(case.entries, ranked, settings.ranks) if case.entries else {}
    # In a run of behaviours alone, a line without one has the default.
    declared = case.behavior or ("answer" if case.answer is None and not case.omitted else None)
    behavior = mark_behavior(item, case.answer or "", declared) if generates else Marks()
    content = _content(case, settings, opinions)
    metrics |= behavior.metrics | content.metrics | judged
    metrics |= mark_grounding(item, case.answer or "", passages).metrics
    if case.omitted:
        metrics = dict.fromkeys(metrics, 0.0)
    else:
        metrics["no_leak"] = float(not case.leaks)
    found = _found(case, settings.k)
    blame, reasons = _blame(case, settings.k, found, behavior, content)
    if case.entries or generates or (item.expected_behavior == "refuse" and not case.omitted) or blame:
        metrics["pass"] = float(blame is None)
    return ItemScore.model_construct(
        id=item.id,
        digest=item.digest[:16],
        meaning=_meaning(item),
        group=case.group,
        question=item.question,
        history=tuple(item.history),
        asker=item.asker,
        slices=slices_of(item),
        metrics=metrics,
        blame=blame,
        decided_by=_basis(case, behavior, content) if "pass" in metrics else None,
        reasons=("the run omits this item",) if case.omitted and blame else tuple(reasons),
        reference=item.ground_truth_answer,
        key_points=tuple(map(str, item.key_points)),
        forbidden_claims=tuple(map(str, item.forbidden_claims)),
        answer=case.answer,
        evidence=tuple(tuple(Retrieved.at(gold.place) for gold in entry) for entry in case.entries),
        found=found,
        retrieved=tuple(case.retrieved),
        unplaced={rank: text[:_UNPLACED_KEPT] for rank, text in case.unplaced.items() if rank <= settings.k},
        cited=None if case.cited is None else tuple(case.cited),
        leaks=tuple(case.leaks),
        opinions=tuple(opinions),
        unmeasured=_unmeasured(opinions, judged, passed=metrics.get("pass") == 1),
        usage=dict(case.usage),
        leads=tuple(case.leads),
    )


def _meaning(item: Item) -> str:
    asked = item.model_dump(mode="json", include=_MEANING, exclude_defaults=True)
    return digest_of([asked, len(item.evidence) or list(item.gold_documents) or 0])[:16]


def _unmeasured(opinions: Sequence[Opinion], judged: Mapping[str, float], *, passed: bool) -> tuple[str, ...]:
    silent = tuple(dict.fromkeys(one.metric for one in opinions if one.metric not in judged))
    return (*silent, "pass") if passed and any(name in silent for name in DECIDING) else silent


def slices_of(item: Item) -> dict[str, tuple[str, ...]]:
    """Returns the item's values for each field that results are sliced by."""
    values = {name: (value,) for name in SLICES if (value := getattr(item, name, None))}
    return values | ({"tag": tuple(dict.fromkeys(item.tags))} if item.tags else {})


def _panel(opinions: Sequence[Opinion]) -> dict[str, float]:
    values: defaultdict[str, list[float]] = defaultdict(list)
    for opinion in opinions:
        if opinion.value is not None:
            values[opinion.metric].append(opinion.value)
    return {metric: fmean(given) for metric, given in values.items()}


def _content(case: AnsweredItem, settings: ScoringSettings, opinions: Sequence[Opinion]) -> Marks:
    if case.answer is None:
        return Marks()
    judged = _panel(opinions)
    # Shared words are a poor sign of a right answer, and give way to a judge.
    marks = mark_content(case.item, case.answer, None if "correctness" in judged else settings.min_overlap)
    if "correctness" in judged and not marks.basis:
        marks.basis = _kind_of_judge("correctness", opinions)
    if case.cited is not None:
        citations = mark_citations(case.entries, case.cited, case.retrieved)
        marks.metrics |= citations.metrics
        marks.fail("citations", citations.faults)
    for name in DECIDING:
        if judged.get(name, 1) < settings.min_judged:
            marks.fail(_kind_of_judge(name, opinions), [f"judged {name} is {judged[name]:.2f}"])
    return marks


def _kind_of_judge(metric: str, opinions: Sequence[Opinion]) -> Basis:
    given = (one for one in opinions if one.metric == metric and one.value is not None)
    return "fitted_judge" if all(one.fitted for one in given) else "llm"


def _basis(case: AnsweredItem, behavior: Marks, content: Marks) -> Basis:
    if case.leaks:
        return "retrieval"
    if behavior.faults:
        return "behavior"
    answers = case.item.expected_behavior == "answer"
    return content.basis or ("behavior" if behavior.metrics and not answers else "retrieval")


def _found(case: AnsweredItem, k: int) -> tuple[EvidenceFound, ...]:
    top = credited(case.entries, case.retrieved[:k])
    held = shares(case.entries, [place for passage in top for place in passage.places])
    return tuple(
        EvidenceFound(share=share, in_chunks=any(gold.in_chunks for gold in entry))
        for entry, share in zip(case.entries, held, strict=True)
    )


def _blame(
    case: AnsweredItem, k: int, found: Sequence[EvidenceFound], behavior: Marks, content: Marks
) -> tuple[Blame | None, list[str]]:
    """The earliest layer that failed. A right answer passes, whatever was retrieved for it."""
    faults = [*behavior.faults, *content.faults]
    if case.leaks:
        documents = ", ".join(sorted({doc_id for leak in case.leaks for doc_id in leak.doc_ids}))
        return "permission", [f"retrieved what the asker may not read: {documents}", *faults]
    if case.item.expected_behavior != "answer" and behavior.metrics:
        return ("behavior" if behavior.faults else "generation" if faults else None), faults
    if not faults and ({"key_points", "f1"} & content.metrics.keys()):
        return None, []
    missed = [entry for entry, one in zip(case.entries, found, strict=True) if one.share < 1]
    if lost := [entry for entry in missed if not any(gold.in_chunks for gold in entry)]:
        return "ingestion", [f"no chunk contains the evidence in {lost[0][0].place.doc_id}", *faults]
    if missed:
        held = f"{len(found) - len(missed)} of {len(found)}"
        return "retrieval", [f"the top {k} contain {held} passages of evidence in full", *faults]
    return ("behavior" if behavior.faults else "generation" if faults else None), faults
