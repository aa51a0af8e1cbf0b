"""Killing a command at seeded points, running it on a full disk, and then running it again."""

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

from goldspan.features.evaluate.history import HISTORY
from tests.repository import Repository

DRIVER = Path(__file__).with_name("with_fault.py")
TIMES = re.compile(rb'\d\d:\d\d:[\d.]+|\d{4}-\d\d-\d\d \d\d:\d\d|"latency_ms": [\d.]+')
KILLS = int(os.environ.get("GOLDSPAN_TEST_KILLS", 3))


def under(repo, fault, number, arguments):
    command = [sys.executable, DRIVER, fault, str(number), *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)


def files(repo):
    """What a user keeps, with measured times blanked. The history gains a dated copy with each attempt."""
    paths = {path: path.relative_to(repo.root) for path in repo.root.rglob("*") if path.is_file()}
    kept = {path: name for path, name in paths.items() if not any(part[0] == "." for part in name.parts)}
    return {
        str(name): TIMES.sub(b"", path.read_bytes())
        for path, name in kept.items()
        if not name.is_relative_to(HISTORY)
    }


def ids(repo):
    repo.project  # noqa: B018 - opening it finishes an interrupted change, as any next command does
    return Counter(
        row["id"]
        for split in ("inbox", "dev", "holdout")
        for row in repo.rows(f"testsets/main/{split}.jsonl")
    )


def assert_survives(example, tmp_path, name, arguments):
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
        for about in repo.root.glob(f"{HISTORY}/*/about.json"):
            assert json.loads(about.read_bytes()) and len(list(about.parent.glob("r*.json*"))) == 1
        assert ids(repo) in (ids(example), ids(clean))
        # Deciding again on a settled item is a new decision, which confirms it.
        if name != "decide" or files(repo) != after:
            assert "Traceback" not in under(repo, "kill", 0, arguments).stderr
        assert files(repo) == after
