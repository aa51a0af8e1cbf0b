"""`compare --rank`: a panel orders several systems' answers, which needs no reference answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from goldspan.core.model.errors import InputError
from goldspan.features.evaluate.cases import ScoringSet
from goldspan.features.evaluate.judges import may_be_sent
from goldspan.features.evaluate.rules.intervals import estimates, table
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.features.evaluate.rules.judging import Order, order_prompt
from goldspan.features.evaluate.rules.result import Estimate
from goldspan.features.evaluate.score import require_overlap, scoring_settings
from goldspan.services.llm.opening import open_llm
from goldspan.services.search.passages import read_run
from goldspan.services.testset.outlet_gate import OutletGate


@dataclass(frozen=True)
class Ballot:
    """One judge's order of the answers to one item."""

    id: str
    judge: str
    best_first: list[list[str]]
    """Systems that gave the same answer stand together. Empty where the call failed."""
    reason: str


@dataclass(frozen=True)
class PanelRanking:
    """Several systems in order, with the ballots that put them so."""

    systems: dict[str, Estimate]
    """Best first: the share of its rivals that each one's answer beat."""
    measured: int
    of: int
    ballots: list[Ballot]


def rank_systems(scoring_set: ScoringSet, paths: Sequence[Path], judges: Sequence[str]) -> PanelRanking:
    """Has the judges order the runs' answers to each item, and adds up their ballots."""
    if scoring_set.split == "holdout":
        raise InputError.of("usage", "the holdout is not for choosing among systems", "Rank them on dev.")
    systems = {str(path): _answered(scoring_set, path) for path in paths}
    if len(systems) < 2:
        raise InputError.of("usage", "there is only one run to rank", "Name two or more different files.")
    contests = {cases[0].item.id: cases for cases in zip(*systems.values(), strict=True)}
    gate = OutletGate.open(scoring_set.project)
    answers = {
        item_id: _by_answer(list(systems), cases)
        for item_id, cases in contests.items()
        if all(may_be_sent(gate, case) for case in cases)
    }
    ballots = [
        Ballot(item_id, "", list(own.values()), "all gave the same answer")
        for item_id, own in answers.items()
        if len(own) == 1
    ]
    for judge in dict.fromkeys(judges or scoring_settings(scoring_set.project).judges or [""]):
        ballots += _ballots(
            scoring_set, judge, {item_id: own for item_id, own in answers.items() if len(own) > 1}
        )
    points = _points(ballots, len(systems))
    groups = [
        (scoring_set.groups.get(item_id), item_id not in scoring_set.groups and item_id) for item_id in points
    ]
    found = estimates(table(list(points.values()), groups, list(systems)))
    return PanelRanking(
        dict(sorted(found.items(), key=lambda one: -one[1].mean)), len(points), len(contests), ballots
    )


def _answered(scoring_set: ScoringSet, path: Path) -> list[AnsweredItem]:
    run = read_run(path)
    require_overlap(scoring_set, run)
    if all(reply.answer is None for reply in run.replies.values()):
        raise InputError.of("run", "has no answer to rank", "Give each line an `answer`.", file=path)
    return scoring_set.cases(run)


def _by_answer(systems: Sequence[str], cases: Sequence[AnsweredItem]) -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    for system, case in zip(systems, cases, strict=True):
        found[(case.answer or "").strip()].append(system)
    return found


def _ballots(scoring_set: ScoringSet, judge: str, answers: dict[str, dict[str, list[str]]]) -> list[Ballot]:
    """Judges favour a position, so each sees the answers in one order and in its reverse."""
    llm = open_llm(scoring_set.project, judge or None)
    shown = [
        (item_id, sorted(own, reverse=flip)) for item_id, own in answers.items() for flip in (False, True)
    ]
    prompts = [
        order_prompt(scoring_set.item(item_id), texts, [entry[0].text for entry in scoring_set.gold[item_id]])
        for item_id, texts in shown
    ]
    ballots = []
    for (item_id, texts), reply in zip(
        shown, llm.ask(prompts, Order, scoring_set.progress, llm.model), strict=True
    ):
        if not isinstance(reply, Order):
            ballots.append(Ballot(item_id, llm.model, [], str(reply)))
        elif sorted(reply.best_first) != list(range(1, len(texts) + 1)):
            ballots.append(Ballot(item_id, llm.model, [], "the judge did not place each answer once"))
        else:
            order = [answers[item_id][texts[number - 1]] for number in reply.best_first]
            ballots.append(Ballot(item_id, llm.model, order, reply.reason))
    return ballots


def _points(ballots: Sequence[Ballot], systems: int) -> dict[str, dict[str, float]]:
    """Borda's count, scaled to 1, for each item that has a sound pair of ballots."""
    spoilt = {(ballot.id, ballot.judge) for ballot in ballots if not ballot.best_first}
    points: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for ballot in (ballot for ballot in ballots if (ballot.id, ballot.judge) not in spoilt):
        below = systems
        for tied in ballot.best_first:
            below -= len(tied)
            for system in tied:
                points[ballot.id][system].append((below + (len(tied) - 1) / 2) / (systems - 1))
    return {item_id: {system: fmean(got) for system, got in own.items()} for item_id, own in points.items()}
