"""Every command that writes is killed at seeded points and run on a full disk, then run again."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from collections import Counter

import pytest

from tests.faults.survival import assert_survives, ids, under
from tests.features.synth.test_synth import writer
from tests.llm_server import llm_server
from tests.repository import Repository, item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."
TOPICS = [
    "visas",
    "parking",
    "laundry",
    "ferries",
    "tipping",
    "luggage",
    "roaming",
    "vaccines",
    "tolls",
    "gifts",
]


def inbox(repo, pin=True):
    rows = [item(topic, QUOTE, "travel.md", question=f"{topic}?") for topic in TOPICS]
    repo.put(*rows, split="inbox", pin=pin)


def stale(repo):
    repo.replace("corpus/travel.md", "140 EUR per night", "150 EUR per night")
    repo.goldspan("review", "list")


def settled(repo):
    """A decision that a merge has brought in, and that is not applied yet."""
    stale(repo)
    items = repo.read("testsets/main/dev.jsonl")
    repo.goldspan("review", "decide", "hotel-cap", "--answer", "Up to 150 EUR.")
    repo.write("testsets/main/dev.jsonl", items)
    reviews = repo.rows("testsets/main/reviews.jsonl")
    repo.write_rows("testsets/main/reviews.jsonl", [row for row in reviews if row["event"] == "label"])


def squad(repo):
    def article(topic):
        question = {"id": topic, "question": f"{topic}?", "answers": [{"text": topic, "answer_start": 6}]}
        return {"title": topic, "paragraphs": [{"context": f"About {topic} here.", "qas": [question]}]}

    repo.write("in.json", json.dumps({"data": [article(topic) for topic in TOPICS[:3]]}))


def questions(repo):
    rows = [
        {"question": f"What about {topic}?", "wrong_answer": "No idea.", "ticket": topic} for topic in TOPICS
    ]
    repo.write_rows("in.jsonl", rows)


def unlabelled(repo):
    repo.put(item("new", question="How much is a hotel in Germany?"), split="inbox")


def decided(repo):
    stale(repo)
    repo.goldspan("review", "decide", "hotel-cap", "--answer", "Up to 150 EUR.")


def locked(repo):
    repo.goldspan("lock", "v1")
    repo.commit()


def ran(repo):
    repo.goldspan("run", "-o", "run.jsonl")


def chunks(repo):
    rows = [{"chunk_id": topic, "doc_id": f"{topic}.md", "text": f"About {topic}. " * 30} for topic in TOPICS]
    repo.write_rows("in.jsonl", rows)


COMMANDS = {
    "fmt": (lambda repo: inbox(repo, pin=False), ["fmt"]),
    "add": (None, ["add", "-q", "Which cap?", "-a", "140 EUR", "--quote", QUOTE]),
    "split": (inbox, ["split"]),
    "lock": (None, ["lock", "v1"]),
    "decide": (stale, ["review", "decide", "hotel-cap", "--answer", "Up to 150 EUR."]),
    "apply": (settled, ["review", "apply"]),
    "import": (squad, ["import", "squad", "in.json"]),
    "export": (None, ["export", "flat", "out.jsonl"]),
    "logs": (questions, ["logs", "in.jsonl", "--size", "5"]),
    "badcase": (questions, ["badcase", "in.jsonl"]),
    "prelabel": (unlabelled, ["prelabel", "--judge", "cold-start"]),
    "vary": (lambda repo: repo.configure(vary={"glossary": {"hotel": ["inn"]}}), ["vary", "hotel-cap"]),
    "run": (None, ["run"]),
    "score": (ran, ["score", "run.jsonl"]),
    "report": (ran, ["report", "run.jsonl"]),
    "status": (locked, ["releases", "v1", "--status", "deprecated"]),
    "old-release": (locked, ["releases", "v1", "--export", "v1"]),
    "chunks": (chunks, ["import", "chunks", "in.jsonl"]),
    "audit": (decided, ["review", "audit"]),
    "score-stage": (lambda repo: repo.resolve(), ["stages/score.py"]),
    "manifest": (None, ["stages/manifest.py"]),
    "remap": (
        lambda repo: repo.resolve() and shutil.rmtree(repo.root / "manifests/resolved"),
        ["stages/remap.py"],
    ),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_files_stay_whole_and_a_second_run_finishes(example, tmp_path, name):
    prepare, arguments = COMMANDS[name]
    if prepare:
        prepare(example)
    assert_survives(example, tmp_path, name, arguments)


def test_no_kill_leaves_a_holdout_score_whose_use_is_not_logged(example):
    locked(example)
    example.goldspan("run", "-o", "run.jsonl", "--split", "holdout")
    command = ["score", "run.jsonl", "--split", "holdout", "-o", "result.json"]
    for point in itertools.count(1):
        done = under(example, "kill", point, command)
        example.project  # noqa: B018 - finishes an interrupted change
        uses = list(example.root.glob("testsets/main/holdout_uses/*.json"))
        if done.stdout or (example.root / "result.json").exists():
            break
        assert done.returncode == -signal.SIGKILL, done.stderr
    assert uses and all(json.loads(use.read_text())["command"] == "score" for use in uses)


def test_synthesis_survives(example, tmp_path):
    with llm_server(writer):
        assert_survives(example, tmp_path, "synth", ["synth", "--size", "3"])


@pytest.mark.parametrize("arguments", [["find", "inn", "bills"], ["init", "../new"]])
def test_a_library_that_meets_a_full_disk_gives_no_traceback(example, arguments):
    example.goldspan("status")
    failed = under(example, "full", 300, arguments)
    assert (failed.returncode, "Traceback" in failed.stderr) == (2, False), failed.stderr
    example.goldspan(*arguments)


def test_commands_at_once_keep_each_others_items(example):
    inbox(example)
    expected = ids(example) + Counter(f"new-{n}" for n in range(4))
    commands = [["split"], *(["add", "-q", f"Question {n}?", "--id", f"new-{n}"] for n in range(4)), ["fmt"]]
    running = [subprocess.Popen([sys.executable, "-m", "goldspan", *c], cwd=example.root) for c in commands]
    assert [process.wait() for process in running] == [0] * len(commands)
    assert ids(example) == expected


def test_an_interrupted_change_does_not_overwrite_a_later_edit(example, tmp_path):
    inbox(example)
    changes = int(
        under(
            Repository(shutil.copytree(example.root, tmp_path / "clean")), "kill", 0, ["split"]
        ).stderr.split()[-1]
    )
    under(example, "kill", changes - 2, ["split"])
    edited = example.write("testsets/main/inbox.jsonl", json.dumps(item("later")) + "\n").read_bytes()
    assert "was edited after a command was interrupted" in example.goldspan("status", code=2).err
    assert example.read("testsets/main/inbox.jsonl").encode() == edited
