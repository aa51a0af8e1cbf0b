"""Every command that writes is killed at seeded points and run on a full disk, then run again."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.repository import Repository, item

DRIVER = Path(__file__).with_name("with_fault.py")
KILLS = int(os.environ.get("GOLDSPAN_TEST_KILLS", 3))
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
    "manifest": (None, ["stages/manifest.py"]),
    "remap": (
        lambda repo: repo.resolve() and shutil.rmtree(repo.root / "manifests/resolved"),
        ["stages/remap.py"],
    ),
}


def under(repo, fault, number, arguments):
    command = [sys.executable, DRIVER, fault, str(number), *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)


def files(repo):
    """What a user keeps, with times of day blanked."""
    paths = {path: path.relative_to(repo.root) for path in repo.root.rglob("*") if path.is_file()}
    kept = {path: name for path, name in paths.items() if not any(part[0] == "." for part in name.parts)}
    return {str(name): re.sub(rb"\d\d:\d\d:[\d.]+", b"", path.read_bytes()) for path, name in kept.items()}


def ids(repo):
    repo.project  # noqa: B018 - opening it finishes an interrupted change, as any next command does
    return Counter(
        row["id"]
        for split in ("inbox", "dev", "holdout")
        for row in repo.rows(f"testsets/main/{split}.jsonl")
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_files_stay_whole_and_a_second_run_finishes(example, tmp_path, name):
    prepare, arguments = COMMANDS[name]
    if prepare:
        prepare(example)

    def copy(label):
        return Repository(shutil.copytree(example.root, tmp_path / label))

    clean = copy("clean")
    done = under(clean, "kill", 0, arguments)
    assert done.returncode == 0, done.stderr
    before, after, changes = files(example), files(clean), int(done.stderr.split()[-1])
    assert before != after
    # The last changes are the renames, where a kill does most harm.
    points = random.Random(name).sample(
        last := range(max(1, changes - 3 * KILLS), changes + 1), min(KILLS, len(last))
    )
    for fault, number in [*(("kill", point) for point in points), ("full", 300)]:
        repo = copy(f"{fault}-{number}")
        failed = under(repo, fault, number, arguments)
        assert failed.returncode == (-signal.SIGKILL if fault == "kill" else 2), failed.stderr
        assert "Traceback" not in failed.stderr
        left = files(repo)
        assert [
            path for path in {*left, *before} if left.get(path) not in (before.get(path), after.get(path))
        ] == []
        assert ids(repo) in (ids(example), ids(clean))
        # Deciding again on a settled item is a new decision, which confirms it.
        if name != "decide" or files(repo) != after:
            assert "Traceback" not in under(repo, "kill", 0, arguments).stderr
        assert files(repo) == after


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
