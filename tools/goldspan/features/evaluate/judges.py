"""Asking a panel of judges about a run's answers and passages."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.model.errors import Finding
from goldspan.core.model.replies import Failure
from goldspan.core.model.run import Passage, Retrieved, Run
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.fitted_judges import ask_fitted_judges
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.judging import TASKS, judge_prompt, reference_of, value_of
from goldspan.features.evaluate.rules.metrics import JudgedMetric
from goldspan.features.evaluate.rules.result import Measured, Opinion
from goldspan.features.evaluate.settings import ScoringSettings
from goldspan.services.llm.opening import open_llm
from goldspan.services.testset.outlet_gate import OutletGate

WITHHELD = "not sent to a judge, as it may contain confidential text"


class Panel(NamedTuple):
    """What the judges said of a run, and how many items they measured."""

    opinions: dict[str, list[Opinion]]
    """By item."""
    measured: dict[str, Measured]
    warnings: list[Finding]


def may_be_sent(gate: OutletGate, case: AnsweredItem) -> bool:
    """Whether an item and the system's reply to it may go to an LLM."""
    gold = (Retrieved.at(gold.place) for entry in case.entries for gold in entry)
    passages = (*gold, *case.retrieved, *(case.cited or ()))
    return gate.allows_item(case.item) and gate.allows_reply(passages, case.answer)


def ask_judges(
    scoring_set: ScoringSet, run: Run, cases: Sequence[AnsweredItem], settings: ScoringSettings
) -> Panel:
    """Asks each judge for each judged metric. Items that may be confidential are not sent.

    A name is that of a fitted judge if there is one, and else of an LLM.
    """
    cases = [case for case in cases if case.item.expected_behavior == "answer"]
    passages = {case.item.id: passage_texts(scoring_set, run, case, settings.k) for case in cases}
    opinions: defaultdict[str, list[Opinion]] = defaultdict(list)
    fitted = ask_fitted_judges(scoring_set.project, settings.judges, cases, passages)
    for item_id, opinion in fitted.opinions:
        opinions[item_id].append(opinion)
    for judge in (name for name in dict.fromkeys(settings.judges) if name not in fitted.names):
        gate = OutletGate.open(scoring_set.project)
        sent = (case.item.id for case in cases if may_be_sent(gate, case))
        allowed = {item_id for item_id in sent if gate.allows_text(*passages[item_id])}
        llm = open_llm(scoring_set.project, judge)
        for metric in dict.fromkeys(settings.judged):
            outcomes: dict[str, tuple[float | None, str]] = {}
            prompts = {}
            for case in (case for case in cases if _applies(metric, case)):
                item_id = case.item.id
                if lacking := _lacking(metric, case, passages[item_id]):
                    outcomes[item_id] = 0, lacking
                elif item_id not in allowed:
                    outcomes[item_id] = None, WITHHELD
                else:
                    prompts[item_id] = judge_prompt(metric, case.item, case.answer or "", passages[item_id])
            form = TASKS[metric].reply
            replies = llm.ask(list(prompts.values()), form, scoring_set.progress, f"{judge}: {metric}")
            for item_id, reply in zip(prompts, replies, strict=True):
                if isinstance(reply, Failure):
                    outcomes[item_id] = None, str(reply)
                else:
                    outcomes[item_id] = value_of(metric, reply, len(passages[item_id]))
            for item_id, (value, reason) in outcomes.items():
                opinions[item_id].append(Opinion(metric=metric, judge=judge, value=value, reason=reason))
    return Panel(opinions, _measured(opinions), [*fitted.warnings, *_failures(opinions)])


def _applies(metric: JudgedMetric, case: AnsweredItem) -> bool:
    shown = TASKS[metric].shown
    has_answer, has_reference = case.answer is not None, bool(reference_of(case.item))
    return (has_answer or "answer" not in shown) and (has_reference or "reference" not in shown)


def _lacking(metric: JudgedMetric, case: AnsweredItem, passages: Sequence[str]) -> str:
    """Why the value is zero without asking."""
    if "answer" in TASKS[metric].shown:
        return "" if (case.answer or "").strip() else "there is no answer"
    return "" if passages else "nothing was retrieved"


def passage_texts(scoring_set: ScoringSet, run: Run, case: AnsweredItem, k: int) -> list[str]:
    """Gives the texts of the top k passages, as the system gave them where it did."""
    texts = []
    for number, passage in enumerate(case.retrieved[:k]):
        given = run.replies[case.item.id].retrieved[number]
        is_text = bool(passage.characters) and (passage.more or not passage.places)
        text = given.text if isinstance(given, Passage) else given if is_text else None
        if not text and (place := passage.place):
            text = scoring_set.project.corpus.text_at(place)
        texts.append(text)
    return [text for text in dict.fromkeys(texts) if text]


def _measured(opinions: dict[str, list[Opinion]]) -> dict[str, Measured]:
    asked = Counter(name for own in opinions.values() for name in dict.fromkeys(one.metric for one in own))
    got = Counter(
        name for own in opinions.values() for name in {o.metric for o in own if o.value is not None}
    )
    return {name: Measured(measured=got[name], of=total) for name, total in asked.items()}


def _failures(opinions: dict[str, list[Opinion]]) -> Iterator[Finding]:
    causes = Counter((o.judge, o.reason) for own in opinions.values() for o in own if o.value is None)
    for (judge, reason), number in causes.most_common(5):
        message = f"`{judge}` gave no value in {counted(number, 'call')}: {reason}"
        remedy = "The means leave those out. Scoring again asks only for what is missing."
        yield Finding("judge-failed", message, remedy, severity="warning")
