import random
from contextlib import suppress
from pathlib import Path

import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.model.errors import InputError
from goldspan.services.search.run_files import parse_run
from goldspan.services.tables.trec import parse_qrels, parse_trec_run
from tests.features.evaluate.scored import by_id, means
from tests.repository import Repository

NIST = {"map": "map", "recip_rank": "mrr"} | {
    f"{theirs}_{k}": f"{ours}@{k}"
    for theirs, ours in {
        "P": "precision",
        "recall": "recall",
        "ndcg_cut": "ndcg",
        "success": "hit_rate",
    }.items()
    for k in (1, 5, 10, 20, 100, 1000)
}


@pytest.fixture
def folder(tmp_path):
    """No repository."""
    return Repository(tmp_path)


def score(folder, run, qrels, *arguments):
    folder.write("run", run), folder.write("qrels", qrels)
    return folder.goldspan("score", "run", "--qrels", "qrels", "--format", "json", *arguments).json


@pytest.mark.parametrize(
    ("run", "qrels", "expected", "arguments"),
    [
        ("results.test", "qrels.test", "out.test.aq", []),
        ("results.test", "qrels.test.with-comments", "out.test.aq", []),
        ("results.trunc", "qrels.test", "out.test.aqc", []),
        ("results.test", "qrels.rel_level", "out.test.aql", ["--relevant", 2]),
    ],
)
def test_nists_figures_to_four_decimals(folder, shared_data, run, qrels, expected, arguments):
    data = shared_data / "metrics/trec_eval"
    result = score(folder, (data / run).read_bytes(), (data / qrels).read_bytes(), "--k", 1000, *arguments)
    ours = {query: item["metrics"] for query, item in by_id(result).items()} | {"all": means(result)}
    rows = [line.split() for line in (data / expected).read_text().splitlines()]
    theirs = {(query, NIST[name]): value for name, query, value in rows if name in NIST}
    assert len(theirs) == 80
    assert {(query, name): f"{ours[query][name]:.4f}" for query, name in theirs} == theirs


@pytest.mark.parametrize("seed", range(5))
def test_random_runs_with_ties_agree_with_ir_measures(folder, seed):
    draw, names = random.Random(seed), [f"d{number}" for number in range(40)]
    qrels = {
        f"q{n}": {d: draw.choice([0, 0, 1, 2, 3]) for d in draw.sample(names, draw.randint(1, 12))}
        for n in range(30)
    }
    run = {
        f"q{n}": {d: draw.randint(0, 6) / 2 for d in draw.sample(names, draw.randint(1, 30))}
        for n in range(3, 33)
    }
    result = score(
        folder,
        "".join(f"{q} Q0 {d} 0 {value} tag\n" for q in run for d, value in run[q].items()),
        "".join(f"{q} 0 {d} {grade}\n" for q in qrels for d, grade in qrels[q].items()),
    )
    families = {
        "recall": "R",
        "precision": "P",
        "ndcg": "nDCG",
        "hit_rate": "Success",
        "mrr": "RR",
        "map": "AP",
    }
    measures = {}
    for name in result["metrics"]:
        family, _, rank = name.partition("@")
        # Not `parse_measure`, which fails on Python 3.14.
        measure = getattr(ir_measures, families[family])
        measures[name] = measure @ int(rank) if rank else measure
    theirs = ir_measures.calc_aggregate(measures.values(), qrels, run)
    assert means(result) == pytest.approx({name: theirs[measure] for name, measure in measures.items()})
    assert result["omitted"] == ["q0", "q1", "q2"]


def test_nulls_and_repeats_keep_their_rank_and_earn_nothing(folder):
    found = means(
        score(folder, '{"id": 1, "retrieved": [null, "a", "a", {"id": "b"}]}', "1 0 a 1\n1 0 b 1\n")
    )
    assert (found["precision@3"], found["recall@3"], found["map"]) == pytest.approx((1 / 3, 0.5, 0.5))


def test_files_as_windows_and_beir_write_them():
    assert parse_qrels(b"\xef\xbb\xbfquery-id\tcorpus-id\tscore\r\n\r\nq\td\t2.0\r\n", "f") == {"q": {"d": 2}}


@pytest.mark.parametrize(
    ("run", "qrels", "message"),
    [
        ("1 Q0 a 1 2 t\n1 Q0 b 2 nan t", "1 0 a 1", "run:2: error: the score `nan`"),
        ("1 0 a 1", "1 0 a 1", "run:1: error: expected 6 columns, found 4"),
        ("1 Q0 a 1 2 t", "1 0 a 1\n1 0 a 0", "qrels:2: error: `a` has two different grades"),
        ("1 Q0 a 1 2 t", "1 0 a 0.5", "qrels:1: error: the grade `0.5`"),
        ("2 Q0 a 1 2 t", "1 0 a 1", "has no query of qrels"),
        ("", "1 0 a 1", "run: error: is empty"),
        ('[{"id": 1}]', "1 0 a 1", "is a JSON list"),
        ('// mine\n{"id": 1, "retrieved": []}', "1 0 a 1", "run:1: error: not valid JSON"),
        ('{"id": 1, "retrieved": []}\n{"id": 1, "retrieved": []}', "1 0 a 1", "also appears on line 1"),
        ('{"id": 1, "contexts": []}', "1 0 a 1", "`retrieved` is missing"),
        ('{"id": 1, "retrieved": [{"text": "x"}]}', "1 0 a 1", "a passage has no id"),
    ],
)
def test_bad_files_name_the_cause(folder, run, qrels, message):
    folder.write("run", run), folder.write("qrels", qrels)
    assert message in folder.goldspan("score", "run", "--qrels", "qrels", code=2).err


def test_a_result_never_overwrites_its_run(folder):
    score(folder, "1 Q0 a 1 2 t", "1 0 a 1")
    folder.goldspan("score", "run", "--qrels", "qrels", "--output", "run", code=2)
    assert folder.read("run") == "1 Q0 a 1 2 t"


PIECES = [
    "1",
    "Q0",
    " ",
    " ",
    "\t",
    "\n",
    "#",
    "-",
    "e9",
    "inf",
    "٣",
    "{",
    "}",
    '"id":',
    '"retrieved":[',
    "]",
    ",",
]


@given(
    st.one_of(st.binary(), st.lists(st.sampled_from(PIECES), max_size=40).map(lambda p: "".join(p).encode()))
)
def test_any_bytes_are_read_or_refused(data):
    with suppress(InputError):
        assert all(parse_qrels(data, "f").values())
    with suppress(InputError):
        assert all(parse_trec_run(data, "f").rankings.values())
    with suppress(InputError):
        assert parse_run(data, Path("f")).replies
