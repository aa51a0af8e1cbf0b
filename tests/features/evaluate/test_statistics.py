import numpy
import pytest
from scipy.stats import beta, norm
from scipy.stats import t as student
from sklearn.metrics import cohen_kappa_score

from benchmarks import scoring_statistics as trials
from goldspan.features.evaluate.rules.calibration import LabelPair, calibration
from goldspan.features.evaluate.rules.intervals import estimates, table
from tests.repository import Repository


def interval(values, groups):
    return estimates(table([{"m": value} for value in values], groups, ["m"]))["m"].interval


def test_passes_and_failures_get_jeffreys_interval():
    assert interval([1] * 7 + [0] * 13, range(20)) == pytest.approx(
        beta.ppf([0.025, 0.975], 7.5, 13.5), abs=0.015
    )


def test_copies_within_a_group_do_not_narrow_an_interval():
    values, groups = [0, 1] * 15, list(range(30))
    assert interval(values * 10, groups * 10) == pytest.approx(interval(values, groups), abs=0.02)
    assert interval(values * 10, range(300))[0] > interval(values, groups)[0] + 0.1


def test_intervals_cover_the_truth_on_grouped_items():
    assert 0.92 <= trials.interval_coverage(groups=40, trials=400) <= 0.98


@pytest.mark.slow
def test_equal_systems_raise_a_false_alarm_about_one_time_in_twenty():
    assert 0.03 <= trials.alarms(groups=60, trials=600).paired <= 0.07


@pytest.mark.slow
def test_the_detectable_difference_is_found_about_four_times_in_five():
    assert 0.7 <= trials.power(groups=60, trials=120) <= 0.9


def test_ppi_on_llmjudge(shared_data):
    found = trials.ppi(shared_data / "labels/llmjudge", draws=2000, human_draws=50)
    assert 0.94 <= found.coverage <= 0.97
    assert (found.width, found.human_width) == pytest.approx((0.092, 0.100), abs=0.002)


@pytest.mark.slow  # ppi-python takes seconds to import.
@pytest.mark.parametrize(("labelled", "errors"), [(100, 0.05), (300, 0.2), (600, 0.35)])
def test_ppi_is_that_of_ppi_python(labelled, errors):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    random = numpy.random.default_rng(labelled)
    truth = (random.random(2000) < 0.6).astype(float)
    judge = numpy.where(random.random(2000) < errors, 1 - truth, truth)
    ours = calibration([LabelPair(judge[n], truth[n] if n < labelled else None, n) for n in range(2000)]).ppi
    given = truth[:labelled], judge[:labelled], judge[labelled:]
    low, high = (float(end[0]) for end in ppi_mean_ci(*given, alpha=0.05))
    assert ours.mean == pytest.approx(ppi_mean_pointestimate(*given)[0], abs=1e-5)
    # ppi-python takes the normal quantile where we take Student's.
    widening = student.ppf(0.975, labelled - 1) / norm.ppf(0.975)
    assert ours.interval[1] - ours.interval[0] == pytest.approx((high - low) * widening, rel=1e-3)


def test_an_interval_stays_within_what_a_metric_can_reach():
    low, high = interval([0.1] * 30, range(30))
    assert (0.09 < low < 0.1, high) == (True, 0.1)
    assert interval([0.1] * 3, range(3))[1] > 0.3 and interval([0] * 30, range(30))[1] > 0.05


def test_a_judge_that_knows_nothing_does_no_harm():
    labels = [LabelPair(n % 2, n // 2 % 2 if n < 100 else None, n) for n in range(1000)]
    found = calibration(labels)
    assert (found.judge_weight, found.ppi.mean, found.kappa) == (0, 0.5, 0)


def test_calibrate_reads_qrels(tmp_path, shared_data):
    folder, data = Repository(tmp_path), shared_data / "labels/llmjudge"
    judge = {
        (q, d): int(grade)
        for q, _, d, grade in map(str.split, (data / "umbrela1.qrels").read_text().splitlines())
    }
    sample = (data / "human.qrels").read_text().splitlines()[::15]
    folder.write("human", "\n".join(sample))
    found = folder.goldspan(
        "calibrate", data / "umbrela1.qrels", "human", "--relevant", 2, "--format", "json"
    ).json
    pairs = [(int(grade) >= 2, judge[q, d] >= 2) for q, _, d, grade in map(str.split, sample)]
    assert found["overall"]["kappa"] == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    assert (found["overall"]["ppi"]["n"], found["overall"]["human_only"]["n"]) == (4423, 295)
    assert sum(one["labelled"] for one in found["slices"]["query"].values()) == 295


def test_calibrate_reads_a_result_and_a_spreadsheet(desk):
    desk.score("--output", "result.json")
    desk.write("people.csv", "\ufeffID;Label\r\ncap;No\r\nboth;是\r\nwait;\r\nother;1\r\n")
    outcome = desk.goldspan("calibrate", "result.json", "people.csv", "--format", "json")
    assert [outcome.json["slices"]["difficulty"][name]["bias"] for name in ("easy", "hard")] == [1, 0]
    assert "labelled only by people: 1 item (other)" in outcome.err
    assert "both (PPI++)" in desk.goldspan("calibrate", "result.json", "people.csv").out
    desk.write("people.csv", "id,label\ncap,3\n")
    assert "people.csv:2" in desk.goldspan("calibrate", "result.json", "people.csv", code=2).err
