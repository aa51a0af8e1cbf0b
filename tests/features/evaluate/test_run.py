import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from goldspan.core.model.errors import InputError
from goldspan.features.evaluate.stage import score_dev
from tests.features.evaluate.scored import CAP, IDS, by_id, means
from tests.repository import item


@pytest.fixture(autouse=True)
def forget_the_teams_module():
    yield
    sys.modules.pop("team", None)


def scored(desk, *arguments):
    return desk.goldspan("score", desk.goldspan("run", *arguments).out.strip(), "--format", "json").json


def test_a_run_keeps_the_chunking_that_it_was_made_with(desk):
    path = desk.goldspan("run").out.strip()
    desk.configure(chunking={"size": 300})
    result = desk.goldspan("score", path, "--format", "json").json
    assert (result["versions"]["chunking"]["size"], result["chunking_of_run"]) == (70, True)
    assert "chunking.size went from 70 to 300" in result["warnings"][0]["message"]


def test_the_example_gives_scores_and_a_report_with_no_flags(example):
    result = scored(example)
    assert 0.4 < means(result)["recall@10"] < 1 and means(result)["no_leak"] == 1
    assert "bm25" in example.read(example.goldspan("report").out.strip())
    assert not example.git("status", "--short")


def test_bm25_uses_the_history_and_keeps_to_what_the_asker_may_read(desk):
    desk.put(item("more", CAP, question="And there?", history=[{"role": "user", "content": "Lodging?"}]))
    items = by_id(scored(desk))
    assert items["more"]["metrics"]["mrr"] == items["audit-ok"]["metrics"]["mrr"] == 1
    assert not items["audit"]["leaks"]


def test_an_old_run_is_never_read_against_todays_ids(desk):
    before = scored(desk, "--output", "old.jsonl")
    desk.configure(chunking={"size": 30})
    assert desk.goldspan("score", "old.jsonl", "--format", "json").json["metrics"] == before["metrics"]
    desk.write("corpus/policy.md", "Preface.\n\n" + desk.read("corpus/policy.md"))
    assert "does not have the retrieved text" in desk.goldspan("score", "old.jsonl", code=2).err


def test_a_function_may_take_the_question_and_the_asker_by_name(desk):
    desk.write(
        "team.py", "def ask(question, asker):\n    return {'retrieved': [], 'answer': f'{question}{asker}'}"
    )
    assert by_id(scored(desk, "--system", "team:ask"))["cap"]["answer"] == "What is the lodging cap?None"


FLAKY = f"""
import json, pathlib, threading
together = threading.Barrier(2, timeout=20)

def ask(request):
    print("chatter")
    pathlib.Path("asked", request["id"]).write_text(json.dumps(request))
    if request["id"] in ("cap", "both"):
        together.wait()
    if request["id"] == "wait" and not pathlib.Path("mended").exists():
        raise TimeoutError("the index is busy")
    return {{"retrieved": ["{IDS[CAP]}"], "answer": "140 EUR", "seconds": 1}}
"""


def test_a_callable_is_asked_concurrently_and_a_second_run_asks_only_what_failed(desk):
    desk.write("tools/team.py", FLAKY)
    desk.write("asked/keep", "")
    desk.configure(run={"system": "team:ask", "concurrency": 6})
    first = desk.goldspan("run", "--output", "out.jsonl", code=1)
    assert first.out == "out.jsonl\n" and "wait: TimeoutError: the index is busy" in first.err
    assert json.loads(desk.read("asked/audit")) == {
        "id": "audit",
        "question": "Which reports are audited?",
        "history": [],
        "asker": {"role": "employee", "scopes": []},
    }
    for path in (desk.root / "asked").iterdir():
        path.unlink()
    (journal,) = desk.root.glob(".goldspan/runs/*.jsonl")
    journal.write_bytes(journal.read_bytes() + b'\n{"request": "cut sho')
    desk.write("mended", "")
    result = scored(desk)
    assert [path.name for path in (desk.root / "asked").iterdir()] == ["wait"]
    assert by_id(result)["cap"]["blame"] is None and not result["omitted"] and not journal.exists()


def test_a_coroutine_may_return_only_passages(desk):
    desk.write("team.py", f"async def ask(request):\n    return [{CAP!r}]\n")
    assert by_id(scored(desk, "--system", "team:ask"))["cap"]["metrics"]["recall@1"] == 1


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def ask(request): return 'text'", "the reply is a str"),
        ("def ask(request): return {'answer': 'x'}", "`retrieved` is missing"),
        ("def ask(request): raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_broken_callable_is_bad_set_up(desk, source, message):
    desk.write("team.py", source)
    assert message in desk.goldspan("run", "--system", "team:ask", code=2).err


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        busy = request["id"] not in self.server.seen
        self.server.seen.append(request["id"])
        self.send_response(401 if self.headers["Authorization"] != "Bearer right" else 429 if busy else 200)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps({"retrieved": [IDS[CAP]], "behaviour": "Answer"}).encode())

    def log_message(self, *arguments):
        pass


def test_an_endpoint_is_retried_when_busy_and_not_when_the_key_is_wrong(desk, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("GOLDSPAN_SYSTEM_URL", f"http://127.0.0.1:{server.server_port}/ask")
        monkeypatch.setenv("GOLDSPAN_SYSTEM_KEY", "right")
        result = scored(desk, "--system", "http")
        monkeypatch.setenv("GOLDSPAN_SYSTEM_KEY", "wrong")
        refused = desk.goldspan("run", "--system", "http", code=2)
        server.shutdown()
    assert means(result)["behavior"] == pytest.approx(4 / 6)
    assert "401" in refused.err and len(server.seen) == 18


def test_the_stage_builds_no_index_without_dev_items(repo):
    repo.write("corpus/policy.md", CAP)
    repo.resolve()
    assert str(score_dev(repo.root)) == "main: no dev items to score"
    assert not (repo.root / "manifests/.cache/search").exists()


def test_the_stage_is_repeatable_and_survives_stale_items_failed_gates_and_any_system(desk):
    desk.replace("corpus/policy.md", "140", "190")
    desk.configure(gates={"overall": {"f1": 1}}, run={"system": "absent:ask"}, scoring={"judges": ["any"]})
    desk.resolve()
    desk.commit()
    assert "would fail these gates: stale_share, stale_high_risk, f1" in str(score_dev(desk.root))
    first = desk.snapshot("manifests/scores"), desk.snapshot("manifests/metrics")
    score_dev(desk.root)
    assert (desk.snapshot("manifests/scores"), desk.snapshot("manifests/metrics")) == first
    assert desk.git("status", "--short") == "?? manifests/metrics/score.json\n"


@pytest.mark.slow
def test_dvc_shows_what_a_chunk_size_does_to_the_scores(desk):
    desk.configure(scoring={"k": 1})
    desk.spawn("repro")
    desk.commit()
    desk.configure(chunking={"size": 20})
    desk.spawn("repro")
    changes = json.loads(desk.spawn("metrics", "diff", "--json", module="dvc").out)
    assert changes["manifests/metrics/score.json"]["main.recall@1"]["diff"] < 0


def test_the_stage_refuses_a_manifest_of_another_text(desk):
    desk.resolve()
    desk.write("corpus/faq.md", "Rewritten.")
    with pytest.raises(InputError, match="stale-manifest"):
        score_dev(desk.root)
