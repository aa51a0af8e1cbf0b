"""Latency, tokens and cost; a team's own metrics; and gates on what was hardly measured."""

import json
import sys

import pytest

from tests.features.evaluate.scored import CAP, PERFECT, by_id, means
from tests.features.evaluate.test_history import compared, gates
from tests.llm_server import KEY, Reply, llm_server
from tests.repository import item


@pytest.fixture(autouse=True)
def fresh_modules():
    yield
    sys.modules.pop("ours", None)


def warned(result):
    return {one["code"]: one["message"] for one in result["warnings"]}


def test_a_gate_fails_when_the_judge_measured_one_item_of_five(repo):
    repo.write("corpus/policy.md", CAP)
    repo.put(
        *(item(f"q{n}", CAP, question=f"Cap in week {n}?", ground_truth_answer="140 EUR") for n in range(5))
    )
    repo.write_rows("run.jsonl", [{"id": f"q{n}", "retrieved": [CAP], "answer": "140 EUR"} for n in range(5)])
    floors = {"overall": {"correctness": 0.9, "pass": 0.9, "mrr": 0.9}, "regression": {"correctness": 0}}
    repo.configure(scoring={"judged": ["correctness"], "judges": ["mock"]}, llm={"retries": 0}, gates=floors)
    with llm_server(
        lambda request: {"reason": "", "verdict": "yes"} if "week 1" in request.user else "Sorry."
    ):
        found = gates(repo.goldspan("score", "run.jsonl", "--format", "json", code=1).json)
        assert [name for name in found if not found[name]["passed"]] == ["correctness", "pass"]
        assert found["correctness"]["detail"].startswith("1 of 5 items were measured")
        compared(repo, "run.jsonl", "run.jsonl", code=1)
        repo.configure(gates=floors | {"min_measured": 0.2})
        repo.goldspan("score", "run.jsonl")


def test_a_null_and_a_repeat_among_the_passages_are_reported(desk):
    assert warned(desk.score()) == {}
    result = desk.score(cap={"retrieved": [None, CAP, CAP]})
    assert warned(result) == {
        "null-passage": "a retrieved passage is null or empty: 1 item (cap)",
        "repeated-passage": "a passage was retrieved twice: 1 item (cap)",
    }
    assert by_id(result)["cap"]["metrics"]["mrr"] == 0.5


SYSTEM = """
import time
from pydantic import BaseModel

class Usage(BaseModel):
    prompt_tokens: int = 90
    completion_tokens: int = 10

def ask(request):
    time.sleep(0.02)
    own = {"latency_ms": 7} if request["id"] == "cap" else {}
    return {"retrieved": [], "usage": Usage(), "cost": 0.002} | own
"""


def test_run_records_the_latency_and_what_the_system_reports(desk):
    desk.write("ours.py", SYSTEM)
    result = desk.goldspan(
        "score", desk.goldspan("run", "--system", "ours:ask").out.strip(), "--format", "json"
    ).json
    usage = {"latency_ms": 7, "tokens": 100, "input_tokens": 90, "output_tokens": 10, "cost": 0.002}
    assert by_id(result)["cap"]["usage"] == usage and by_id(result)["both"]["usage"]["latency_ms"] >= 20
    assert (result["usage"]["cost"]["total"], result["usage"]["tokens"]["n"]) == (0.012, 6)


@pytest.mark.parametrize("cost", ["$0.01", -1, True, [1], {"usd": 1}, "nan"])
def test_what_is_no_amount_is_left_out_with_a_warning(desk, cost):
    result = desk.score(cap={"cost": cost}, both={"cost": "0.5"})
    assert result["usage"]["cost"]["n"] == 1 and "(cap)" in warned(result)["unread-usage"]


def taking(latency, ids=PERFECT):
    return {item_id: {"latency_ms": latency + number} for number, item_id in enumerate(ids)}


def test_ceilings_hold_only_what_was_recorded(desk):
    desk.configure(gates={"usage": {"latency_ms": {"p95": 200, "mean": 150}}})
    desk.score(**taking(100))
    found = gates(desk.score(code=1, **taking(160)))
    assert (found["latency_ms: p95"]["passed"], found["latency_ms: mean"]["passed"]) == (True, False)
    assert (
        "2 of 6 items" in gates(desk.score(code=1, **taking(1, ["cap", "both"])))["latency_ms: p95"]["detail"]
    )
    desk.score(code=1)


def test_a_rise_in_latency_is_worse_and_can_fail_a_gate(desk):
    desk.put(desk.items()["both"] | {"group": "other"})
    desk.score("--save", "v1", **taking(1000))
    desk.configure(gates={"usage_growth": {"latency_ms": 0.2}})
    desk.score("--baseline", "v1", **taking(1100))
    desk.score("--baseline", "v1", code=1, **taking(1500))
    change = compared(desk, "v1", "run.jsonl", code=1)["usage"]["latency_ms"]
    assert (change["a"], change["difference"], change["verdict"]) == (1002.5, 500, "worse")
    assert compared(desk, "run.jsonl", "v1")["usage"]["latency_ms"]["verdict"] == "better"
    assert "+500" in desk.goldspan("compare", "v1", "run.jsonl", code=1).out


METRICS = """
from pathlib import Path
Path(__file__).with_name("imported").touch()

def brief(item, reply):
    print("noise")
    return len(reply["answer"]) < 30 if item.expected_behavior == "answer" else None

async def shaky(item, reply):
    return {"cap": 0.5, "both": 7}[item.id] if reply["passages"] else None
"""


def test_a_teams_metric_is_sliced_compared_and_gated(desk):
    desk.write("tools/ours.py", METRICS)
    desk.configure(scoring={"metrics": {"brief": "ours:brief"}}, gates={"overall": {"team.brief": 0.7}})
    for command in (["check"], ["status"], ["run"]):
        desk.goldspan(*command, code=None)
    assert not (desk.root / "tools/imported").exists()
    result = desk.score("--save", "v1")
    assert (means(result)["team.brief"], result["metrics"]["team.brief"]["n"]) == (0.75, 4)
    assert result["slices"]["difficulty"]["hard"]["metrics"]["team.brief"]["mean"] == 0
    assert means(desk.score(code=1, cap=None))["team.brief"] == 0.5
    found = compared(desk, "v1", "run.jsonl", "--metric", "team.brief")
    assert (found["difference"], [flip["id"] for flip in found["regressed"]]) == (-0.25, ["cap"])


def test_a_metric_that_fails_leaves_its_items_unmeasured(desk):
    desk.write("ours.py", METRICS)
    desk.configure(scoring={"metrics": {"shaky": "ours:shaky"}}, gates={"overall": {"team.shaky": 0.1}})
    result = desk.score(code=1)
    assert "1 of 4 items" in gates(result)["team.shaky"]["detail"]
    assert "`team.shaky` gave no value" in warned(result)["metric-failed"]
    desk.configure(scoring={"metrics": {"shaky": "ours:absent"}})
    assert "[no-metric]" in desk.goldspan("score", "run.jsonl", code=2).err


def test_an_endpoint_keeps_its_own_request_and_reply(desk, monkeypatch):

    def chat(request):
        data = {"text": "140 EUR", "sources": [{"content": CAP, "file": "policy.md"}]}
        return Reply(raw=json.dumps({"data": data, "usage": {"total_tokens": 12}}).encode())

    def run(code=0, **changes):
        request = {"messages": "{messages}", "user": {"groups": "{scopes}"}, "stream": False}
        reply = {"retrieved": "data.sources[].{text: content, doc_id: file}", "answer": "data.text"}
        desk.configure(run={"request": changes.pop("request", request), "reply": reply | changes})
        return desk.goldspan("run", "--system", server.url, code=code)

    monkeypatch.setenv("GOLDSPAN_SYSTEM_KEY", KEY)
    with llm_server(chat) as server:
        result = desk.goldspan("score", run().out.strip(), "--format", "json").json
        asked = [{"role": "user", "content": "Which reports are audited?"}]
        assert {"messages": asked, "user": {"groups": ["finance"]}, "stream": False} in [
            request.body for request in server.requests
        ]
        assert "has the fields data, usage" in run(2, retrieved="sources").err
        assert "`run.reply.retrieved` found nothing" in run(retrieved="data.sources[].contnet").err
        assert "is not a path" in run(2, answer="data[").err
        assert "Did you mean `question`" in run(2, request={"q": "{questoin}"}).err
        assert "never sends the question" in run(2, request={"q": "question"}).err
    assert (by_id(result)["cap"]["metrics"]["pass"], by_id(result)["cap"]["usage"]["tokens"]) == (1, 12)
