import json

from tests.features.evaluate.scored import CAP, IDS, NOISE, by_id, means
from tests.llm_server import Reply, llm_server


def agreeable(request):
    if request.schema_name == "Grade":
        return {"reason": "It fits.", "verdict": "yes"}
    passages = json.loads(request.user).get("passages", {})
    texts = passages.values() if "each passage" in request.system else ["a point"]
    return {"checks": [{"statement": "s", "reason": "Seen.", "holds": text != NOISE} for text in texts]}


def test_six_judged_metrics_keep_their_reasons_and_are_cached(desk):
    changes = {"cap": {"retrieved": [IDS[NOISE], IDS[CAP]]}}
    with llm_server(agreeable) as server:
        result = desk.score("--judge", "one", **changes)
        assert desk.score("--judge", "one", **changes) == result and len(server.requests) == 24
    assert {name: means(result)[name] for name in result["judged"]} == {
        "faithfulness": 1,
        "answer_relevancy": 1,
        "completeness": 1,
        "correctness": 1,
        "context_recall": 1,
        "context_precision": 3.5 / 4,
    }
    assert {"metric": "correctness", "judge": "one", "value": 1, "reason": "It fits."} in by_id(result)[
        "cap"
    ]["opinions"]


def test_a_failed_call_is_counted_and_never_nan(desk):
    desk.configure(scoring={"judges": ["one"], "judged": ["correctness"]}, llm={"retries": 0})
    with llm_server(lambda request: Reply(status=500) if "lodging" in request.user else agreeable(request)):
        outcome = desk.goldspan("score", desk.run_file())
        assert desk.score()["metrics"]["correctness"]["mean"] == 1
    assert (
        "3 of 4 measured" in outcome.out
        and "nan" not in outcome.out.lower().split()
        and "judge-failed" in outcome.err
    )


def test_a_panel_is_averaged_and_can_fail_an_answer(desk):
    desk.configure(scoring={"judged": ["correctness"]})
    desk.put(desk.items()["cap"] | {"labelled_by": "vendor/harsh"})
    with llm_server(
        lambda request: {"reason": "", "verdict": "no" if request.body["model"] == "harsh" else "yes"}
    ):
        result = desk.score("--judge", "harsh", "--judge", "kind")
    assert (means(result)["correctness"], result["blame"]["generation"]) == (0.5, 4)
    assert [one["message"] for one in result["warnings"]] == [
        "the judge `harsh` wrote the reference: 1 item (cap)"
    ]


def test_confidential_text_reaches_no_judge(desk):
    desk.configure(access={"confidential": ["finance"]})
    with llm_server(agreeable) as server:
        result = desk.score("--judge", "one")
    assert "2,500" not in server.heard and "2500" not in server.heard
    assert result["judged"]["faithfulness"] == {"measured": 3, "of": 4}


def ranked(desk, script):
    runs = [
        desk.run_file(name, cap={"answer": answer})
        for name, answer in {"a": "x", "b": "xxx", "c": "xx"}.items()
    ]
    with llm_server(
        lambda request: {"reason": "", "best_first": script(json.loads(request.user)["answers"])}
    ):
        return desk.goldspan(
            "compare", *runs, "--rank", "--judge", "one", "--judge", "two", "--format", "json"
        ).json


def test_a_panel_ranks_systems(desk):
    ranking = ranked(desk, lambda answers: sorted(map(int, answers), key=lambda n: -len(answers[str(n)])))
    assert list(ranking["systems"]) == ["b", "c", "a"] and ranking["measured"] == 5  # Not the refusal.


def test_a_judge_that_favours_a_position_favours_no_system(desk):
    assert {one["mean"] for one in ranked(desk, lambda answers: [1, 2, 3])["systems"].values()} == {0.5}


def test_an_order_that_leaves_an_answer_out_is_not_measured(desk):
    assert ranked(desk, lambda answers: [1, 1])["measured"] == 4
