"""Whether the intervals and the paired test keep their promises, on draws whose truth is known.

Run: python benchmarks/scoring_statistics.py LLMJUDGE_FOLDER
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy
from scipy.stats import ttest_rel

from goldspan.features.evaluate.rules.calibration import prediction_powered
from goldspan.features.evaluate.rules.intervals import Table, estimates
from goldspan.features.evaluate.rules.paired import Difference, differences
from goldspan.features.evaluate.rules.result import ItemScore
from goldspan.services.tables.trec import parse_qrels

PASS_RATE = 0.6
# How often a variant shares its group's outcome, instead of having one of its own.
TOGETHER = 0.8


class Alarms(NamedTuple):
    paired: float
    ignoring_groups: float


class Ppi(NamedTuple):
    coverage: float
    width: float
    human_coverage: float
    human_width: float


def members(random, groups):
    """Each item's group. A group has one to five items."""
    return numpy.repeat(numpy.arange(groups), random.integers(1, 6, groups))


def outcomes(random, group_of, rate=PASS_RATE):
    shared, own = random.random(group_of[-1] + 1)[group_of], random.random(len(group_of))
    return (numpy.where(random.random(len(group_of)) < TOGETHER, shared, own) < rate).astype(float)


def difference(a, b, group_of) -> Difference:
    def item(value, group):
        return ItemScore(id="", digest="", group=str(group), metrics={"pass": value})

    return differences(
        [(item(x, group), item(y, group)) for x, y, group in zip(a, b, group_of, strict=True)]
    )["pass"]


def interval_coverage(groups, trials):
    random, covered = numpy.random.default_rng(1), 0
    for _ in range(trials):
        group_of = members(random, groups)
        low, high = estimates(Table(["pass"], outcomes(random, group_of)[:, None], group_of))["pass"].interval
        covered += low <= PASS_RATE <= high
    return covered / trials


def alarms(groups, trials):
    random, raised = numpy.random.default_rng(2), []
    for _ in range(trials):
        group_of = members(random, groups)
        a, b = outcomes(random, group_of), outcomes(random, group_of)
        raised.append(
            [difference(a, b, group_of).verdict != "no_clear_difference", ttest_rel(a, b).pvalue < 0.05]
        )
    return Alarms(*numpy.mean(raised, axis=0))


def power(groups, trials):
    """How often a true gain is found that is as large as an earlier comparison called detectable."""
    random, found = numpy.random.default_rng(3), 0
    for _ in range(trials):
        group_of = members(random, groups)
        gain = difference(outcomes(random, group_of), outcomes(random, group_of), group_of).detectable
        a, b = (outcomes(random, group_of, PASS_RATE + change) for change in (-gain / 2, gain / 2))
        found += difference(a, b, group_of).verdict == "better"
    return found / trials


def ppi(folder, draws, human_draws, labelled=300):
    """Relevant is grade 2 or more, and the truth is the mean of all the human labels."""
    people, model = (
        parse_qrels((folder / name).read_bytes(), name) for name in ("human.qrels", "umbrela1.qrels")
    )
    human, judge = (
        numpy.array([labels[query][name] >= 2 for query in people for name in people[query]], float)
        for labels in (people, model)
    )
    random, each, both, alone = numpy.random.default_rng(4), numpy.arange(len(human)), [], []
    for draw in range(draws):
        sample, known = random.choice(each, labelled, replace=False), numpy.full(len(human), numpy.nan)
        known[sample] = human[sample]
        both.append(prediction_powered(judge, known, each)[1].interval)
        if draw < human_draws:
            alone.append(estimates(Table(["human"], human[sample, None], sample))["human"].interval)
    return Ppi(*_coverage_and_width(both, human.mean()), *_coverage_and_width(alone, human.mean()))


def _coverage_and_width(intervals, truth):
    low, high = numpy.array(intervals).T
    return ((low <= truth) & (truth <= high)).mean(), (high - low).mean()


def main(llmjudge):
    print("groups  interval covers  false alarms  (t-test on items)  power")
    for groups in (15, 40, 150):
        covers, (paired, plain) = interval_coverage(groups, 2000), alarms(groups, 2000)
        print(f"{groups:6}  {covers:15.1%}  {paired:12.1%}  {plain:17.1%}  {power(groups, 1000):.1%}")
    found = ppi(Path(llmjudge), 2000, 2000)
    print(f"PPI++: covers {found.coverage:.1%}, width {found.width:.4f}")
    print(f"people alone: covers {found.human_coverage:.1%}, width {found.human_width:.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
