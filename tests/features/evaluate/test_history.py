"""Results over time: what is kept, what travels by git, and the gates on change."""

import json
import shutil

import pytest

from tests.features.evaluate.scored import CAP, DOCUMENTS, NOISE, PERFECT, by_id
from tests.features.evaluate.test_judges import agreeable
from tests.llm_server import llm_server
from tests.repository import item

WRONG = {"answer": "Up to 120 EUR."}


def gates(found):
    return {gate["name"]: gate for gate in found["gates"]}


def compared(desk, *arguments, code=0):
    return desk.goldspan("compare", *arguments, "--format", "json", code=code).json


def test_every_run_and_result_is_kept_while_the_usual_paths_hold_the_latest(desk):
    assert "Nothing is kept yet" in desk.goldspan("history").out
    desk.goldspan("run")
    desk.goldspan("run")
    desk.score("--save", "v1")
    desk.score(cap=WRONG)
    listed = desk.goldspan("history", "--format", "json").json
    first, second = listed["results"]
    assert (first["name"], first["metrics"]["pass"]["mean"], second["name"]) == ("v1", 1, None)
    assert first["scored_at"] < second["scored_at"]
    assert (desk.root / second["path"]).read_bytes() == (
        desk.root / "manifests/results/run.json"
    ).read_bytes()
    assert len({run["path"] for run in listed["runs"]}) == 2
    desk.goldspan("score", listed["runs"][0]["path"])
    assert [flip["id"] for flip in compared(desk, first["path"], second["path"])["regressed"]] == ["cap"]
    assert "0.833" in desk.goldspan("history").out


def test_a_summary_has_no_text_and_serves_where_nothing_else_was_kept(desk):
    desk.score("--save", "v1")
    stored = (desk.root / "scores/main/dev/v1.json").read_text()
    texts = [*(one["question"] for one in desk.items().values()), *(said for _, said in PERFECT.values())]
    assert not [text for text in (*texts, *DOCUMENTS, "140 EUR") if text in stored]
    shutil.rmtree(desk.root / "manifests")
    found = compared(desk, "v1", desk.run_file(), "--metric", "f1")
    assert (found["items"], found["improved"], found["regressed"]) == (6, [], [])
    assert {one["difference"] for one in found["metrics"].values()} == {0}
    assert (
        desk.goldspan("history", "--format", "json").json["results"][0]["path"] == "scores/main/dev/v1.json"
    )
    assert "Did you mean `v1`" in desk.goldspan("compare", "v11", "run.jsonl", code=2).err
    assert "not a run" in desk.goldspan("score", "scores/main/dev/v1.json", code=2).err


@pytest.mark.parametrize("name", ["../up", "a/b", "", ".hidden"])
def test_a_name_is_a_plain_file_name(desk, name):
    assert "cannot name" in desk.goldspan("score", desk.run_file(), "--save", name, code=2).err
    assert not (desk.root / "scores").exists()


def test_the_holdouts_summary_has_only_means_and_its_questions_are_not_printed(desk):
    desk.put(
        item("secret", CAP, question="What may a bed cost?", ground_truth_answer="140 EUR"), split="holdout"
    )
    desk.configure(gates={"baseline": "v1", "new_failures": {"all": 0}})
    desk.commit()
    desk.goldspan("lock", "1.0")
    desk.write_rows("held.jsonl", [{"id": "secret", "retrieved": [NOISE], "answer": "9 EUR", "cost": 1}])
    outcome = desk.goldspan("score", "held.jsonl", "--split", "holdout", "--save", "v1")
    stored = (desk.root / "scores/main/holdout/v1.json").read_text()
    assert "secret" not in stored and json.loads(stored)["metrics"]["pass"]["mean"] == 0
    assert "secret" in outcome.out and "a bed" not in outcome.out
    assert (
        "only the holdout's means" in desk.goldspan("compare", "v1", "v1", "--split", "holdout", code=2).err
    )


def test_an_item_that_passed_in_the_baseline_may_not_fail(desk):
    slices = {"all": 1, "tag=travel": 0, "hallucination_risk=high": 0, "difficulty=hard": 0}
    desk.configure(gates={"baseline": "main", "new_failures": slices})
    assert "--save main" in gates(desk.score(code=1))["baseline"]["detail"]
    failing = {"both": {"answer": "By bus."}}
    desk.score("--save", "main", **failing)
    assert desk.score(**failing)["baseline"] == {"name": "main", "newly_failed": [], "newly_passed": []}
    result = desk.score(code=1, cap=WRONG)
    failed = {name: gate["items"] for name, gate in gates(result).items() if not gate["passed"]}
    assert failed == {"new failures: tag=travel": ["cap"], "new failures: hallucination_risk=high": ["cap"]}
    assert result["baseline"]["newly_passed"] == ["both"]
    assert gates(compared(desk, "main", "run.jsonl", code=1)).items() <= gates(result).items()


def test_the_guard_is_not_lifted_by_an_edit_a_missing_answer_or_a_misspelled_slice(desk):
    desk.score("--save", "v1")
    desk.configure(gates={"new_failures": {"tag=travel": 0}})
    assert "needs a baseline" in gates(desk.score(code=1))["baseline"]["detail"]
    desk.score("--baseline", "v1")
    desk.score("--baseline", "v1", code=1, cap=None)
    assert "only one result has answers" in str(
        desk.score("--baseline", "v1", code=1, answers=False)["gates"]
    )
    desk.put(desk.items()["cap"] | {"tags": []})
    desk.score("--baseline", "v1", code=1, cap=WRONG)
    desk.configure(gates={"new_failures": {"tag=travle": 0}})
    assert "no item is in this slice" in str(desk.score("--baseline", "v1", code=1)["gates"])


def test_a_larger_k_or_a_dropped_judge_does_not_lift_the_guard(desk):
    desk.score("--save", "retrieval", answers=False)
    with llm_server(agreeable):
        desk.score("--save", "judged", "--judge", "one")
    desk.configure(gates={"new_failures": {"all": 0}})
    assert "top 20" in str(desk.score("--baseline", "retrieval", "-k", "20", code=1, answers=False)["gates"])
    assert "had a judge" in str(desk.score("--baseline", "judged", code=1)["gates"])


def test_a_guarded_item_that_is_under_review_has_not_passed(desk):
    desk.score("--save", "v1")
    desk.configure(gates={"new_failures": {"tag=travel": 0}, "stale_share": None, "stale_high_risk": None})
    desk.write("corpus/policy.md", DOCUMENTS["policy.md"].replace("140", "150"))
    gate = gates(desk.score("--baseline", "v1", code=1))["new failures: tag=travel"]
    assert gate["detail"].startswith("0 of 1 items were measured")


def test_compare_keeps_the_k_of_a_saved_result(desk):
    desk.score("-k", "2", "-o", "a.json", answers=False)
    for sides in (("a.json", "run.jsonl"), ("run.jsonl", "a.json")):
        assert compared(desk, *sides)["metric"] == "recall@2"
    assert compared(desk, "a.json", "run.jsonl", "--metric", "recall@3")["k"] == 2
    assert compared(desk, "run.jsonl", "run.jsonl", "-k", "4")["metric"] == "recall@4"
    assert "top 2, not 4" in desk.goldspan("compare", "a.json", "run.jsonl", "-k", "4", code=2).err


def test_shared_keeps_an_item_that_was_pinned_again_but_not_one_with_a_new_label(desk):
    desk.score("--save", "v1", "-o", "a.json")
    reworded = CAP.replace("is capped at", "costs at most")
    desk.write("corpus/policy.md", DOCUMENTS["policy.md"].replace(CAP, reworded))
    items = desk.items()
    desk.put(
        items["cap"] | {"evidence": [{"doc_id": "policy.md", "quote": reworded}]},
        items["wait"] | {"ground_truth_answer": "最多500元。"},
    )
    desk.configure(gates={"stale_share": None})
    for saved in ("a.json", "v1"):
        found = compared(desk, saved, "run.jsonl", "--shared")
        assert "cap" not in found["left_out"] and "wait" in found["left_out"]
    other = {"doc_id": "faq.md", "quote": DOCUMENTS["faq.md"].strip()}
    desk.put(items["audit-ok"] | {"evidence": [other]})
    assert "audit-ok" in compared(desk, "a.json", "run.jsonl", "--shared")["left_out"]


def test_the_summary_is_short_and_names_failures_by_their_question(desk):
    run = desk.run_file(cap=WRONG)
    text = desk.goldspan("score", run).out
    assert "No bar is set" in text and "What is the lodging cap?  [cap]" in text and "char_iou" not in text
    assert "char_iou@10" in desk.goldspan("score", run, "--all").out
    posted = desk.goldspan("score", run, "--format", "markdown").out
    assert "high risk" in posted and "lodging" not in posted and "120" not in posted
    for floor, code, line in ((0.5, 0, "The bar is met."), (0.9, 1, "Failed gates: pass.")):
        desk.configure(gates={"overall": {"pass": floor}})
        assert desk.goldspan("score", run, code=code).out.splitlines()[1] == line


def test_a_failure_with_an_open_lead_may_be_the_labels_fault(desk):
    desk.put(desk.items()["pets"] | {"question": "Are kennel fees for dogs reimbursed during a trip?"})
    desk.goldspan("fmt")
    desk.write("corpus/pets.md", "Kennel fees for dogs are reimbursed during a trip, up to 30 EUR a day.\n")
    assert desk.score()["labels_in_doubt"] == []
    result = desk.score(pets={"answer": "Yes, up to 30 EUR a day."}, cap=WRONG)
    assert result["labels_in_doubt"] == ["pets"] and by_id(result)["pets"]["leads"][0]["doc_id"] == "pets.md"
    assert "behavior, possibly the label's fault" in desk.goldspan("score", "run.jsonl").out


def test_no_failure_is_called_new_if_passing_meant_something_else(desk):
    desk.score("--save", "v1", answers=False)
    result = desk.score("--baseline", "v1", cap=WRONG)
    assert not result.get("baseline") and "only one result has answers" in str(result["warnings"])
