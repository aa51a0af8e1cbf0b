import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from goldspan.core.statistics.agreement import agreement
from tests.repository import Repository


@given(
    st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(0, 3), min_size=1), min_size=2, max_size=30)
)
def test_the_figures_are_those_of_the_reference_libraries(units):
    found = agreement(units)
    assume(found.alpha is not None)
    table = [[unit.get(person, np.nan) for unit in units] for person in "abc"]
    assert found.alpha == pytest.approx(krippendorff.alpha(table, level_of_measurement="nominal"))
    for pair in found.pairs:
        columns = [
            [unit[person] for unit in units if set(pair.people) <= set(unit)] for person in pair.people
        ]
        if len({*columns[0], *columns[1]}) > 1:
            assert pair.kappa == pytest.approx(cohen_kappa_score(*columns))
        else:
            assert pair.kappa is None


@pytest.mark.parametrize(
    ("files", "kappa"),
    [
        (
            ["dl19-eight-annotators/andrew-parry-qrels.txt", "dl19-eight-annotators/eugene-yang-qrels.txt"],
            0.3624,
        ),
        (["llmjudge/human.qrels", "llmjudge/umbrela1.qrels"], 0.2863),
    ],
)
def test_published_kappas(shared_data, tmp_path, files, kappa):
    paths = [shared_data / "labels" / name for name in files]
    found = Repository(tmp_path).goldspan("review", "agreement", *paths, "--format", "json").json
    assert (round(found["kappa"], 4), found["flagged"]) == (kappa, True)


def test_qrels_need_no_repository(tmp_path):
    folder = Repository(tmp_path)
    folder.write("a/qrels", "q 0 d1 1\nq 0 d2 0\nq 0 d3 1\n")
    folder.write("b/qrels", "\ufeffq\t0\td2\t0\r\nq\t0\td1\t1\r\n")
    folder.write("c", "other 0 d1 1\n")
    found = folder.goldspan("review", "agreement", "a/qrels", "b/qrels", "--format", "json").json
    assert (found["kappa"], found["units"], found["judged_once"]) == (1, 2, 1)
    for files in (["c"], ["a/qrels", "c"], ["c", "absent"], ["a", "c"]):
        folder.goldspan("review", "agreement", *files, code=2)
