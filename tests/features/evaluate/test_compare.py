import pytest

from tests.features.evaluate.scored import CAP, IDS, NOISE, span
from tests.repository import Repository, item


@pytest.fixture
def many(desk):
    """Twelve more items. `good` finds all of them, and `poor` two."""
    desk.put(*(item(f"q{n:02}", CAP, tags=["new"]) for n in range(12)))
    for name, found in (("good", 12), ("poor", 2)):
        rows = ({"id": f"q{n:02}", "retrieved": [IDS[CAP if n < found else NOISE]]} for n in range(12))
        desk.write_rows(f"{name}.jsonl", rows)
    return desk


def test_a_real_drop_is_found_with_its_items_and_fails_a_regression_gate(many):
    found = many.goldspan("compare", "good.jsonl", "poor.jsonl", "--format", "json").json
    assert (found["metric"], found["verdict"], found["difference"]) == ("recall@10", "worse", -10 / 16)
    assert [flip["id"] for flip in found["regressed"]] == [f"q{n:02}" for n in range(2, 12)]
    assert found["slices"]["tag"]["new"]["verdict"] == "worse" and not found["improved"]
    many.configure(gates={"regression": {"mrr": 0.1}})
    assert "FAILED" in many.goldspan("compare", "good.jsonl", "poor.jsonl", code=1).out
    assert "B is better" in many.goldspan("compare", "poor.jsonl", "good.jsonl").out


def test_one_flip_is_listed_but_is_no_difference(desk):
    desk.configure(gates={"regression": {"pass": 0}})
    out = desk.goldspan("compare", desk.run_file("a"), desk.run_file("b", cap={"answer": "9 EUR"})).out
    assert "No clear difference in pass" in out and "can detect" in out and "What is the lodging cap?" in out


@pytest.mark.parametrize("change", ["testset", "corpus"])
def test_other_versions_are_refused_unless_told_to_use_what_is_shared(desk, change):
    desk.score("--output", "a.json")
    if change == "testset":
        desk.replace("testsets/main/dev.jsonl", "140 EUR a night.", "At most 140 EUR.")
    else:
        desk.write("corpus/new.md", "Something new.")
    desk.score("--output", "b.json")
    assert f"different versions of the {change}" in desk.goldspan("compare", "a.json", "b.json", code=2).err
    found = desk.goldspan("compare", "a.json", "b.json", "--shared", "--format", "json").json
    assert found["left_out"] == (["cap"] if change == "testset" else [])


def test_results_of_two_chunkings_compare_and_need_no_repository(desk, tmp_path):
    elsewhere = Repository(tmp_path)
    elsewhere.write("a.json", desk.goldspan("score", desk.run_file(), "--format", "json").out)
    desk.configure(chunking={"size": 30})
    desk.score("--output", tmp_path / "b.json", form=span)
    assert "The chunking differs" in elsewhere.goldspan("compare", "a.json", "b.json").out
    assert "is a saved result" in desk.goldspan("score", tmp_path / "a.json", code=2).err
    elsewhere.goldspan("report", "b.json")
    assert "What the scores cover" in elsewhere.read("report.html")
    elsewhere.write("b.json", elsewhere.read("b.json")[:500])
    assert "not valid JSON" in elsewhere.goldspan("compare", "a.json", "b.json", code=2).err


def test_trec_runs_compare_against_qrels(tmp_path):
    folder = Repository(tmp_path)
    folder.write("qrels", "".join(f"{n} 0 d 1\n" for n in range(9)))
    for name in "dx":
        folder.write(name, "".join(f"{n} Q0 {name} 1 1 {name}\n" for n in range(9)))
    found = folder.goldspan(
        "compare", "x", "d", "--qrels", "qrels", "--metric", "ndcg@7", "--format", "json"
    ).json
    assert (found["verdict"], found["difference"]) == ("better", 1)
