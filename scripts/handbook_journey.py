"""Connects a handbook in git, updates it, settles the items and merges, by the workflows' steps."""

import json
import re
import subprocess
from pathlib import Path

from workflow_replay import Job, Runner, git

DOCS = Path(__file__).resolve().parent.parent / "docs"
TRAVEL = (
    "# Travel\n\n## Hotels\n\nLodging in Germany is capped at 140 EUR per night.\n\n"
    "## Trains\n\nRail journeys over four hours may be booked in first class.\n"
)
ITEMS = {
    "hotel": ("What may a hotel in Germany cost?", "140 EUR per night.", "capped at 140 EUR per night"),
    "train": ("When may I go first class by rail?", "Over four hours.", "Rail journeys over four hours"),
}


def commit(folder: Path, message: str) -> None:
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", message)


def expect(job: Job, *, passed: bool, shown: str, said: str) -> None:
    assert job.passed == passed and said in shown, f"Expected `{said}`, but got:\n{shown}\n{job.log}"


def journey(folder: Path, programs: Path, *, real_pip: bool) -> None:
    """`programs` is the folder that has `goldspan`. GIT_CONFIG_GLOBAL must name a file with a user in it."""
    handbook, ours, origin = folder / "handbook", folder / "testset", folder / "testset.git"
    runner = Runner(origin, folder, programs, real_pip)

    def goldspan(*arguments: object, where: Path = ours) -> str:
        done = subprocess.run([programs / "goldspan", *arguments], cwd=where, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    (handbook / "policies").mkdir(parents=True)
    (handbook / "policies/travel.md").write_text(TRAVEL)
    git(handbook, "init", "--quiet")
    commit(handbook, "Write the travel policy")
    goldspan("init", "testset", "--corpus", handbook.as_uri(), "--corpus-folder", "policies", where=folder)
    for key, (question, answer, quote) in ITEMS.items():
        goldspan("add", "--id", key, "-q", question, "-a", answer, "--quote", quote)
    # One item in dev, whose text a summary shows, and one in the holdout.
    inbox = ours / "testsets/main/inbox.jsonl"
    for split, line in zip(("dev", "holdout"), inbox.read_text().splitlines(keepends=True), strict=True):
        inbox.with_stem(split).write_text(line)
    inbox.write_text("")
    goldspan("fmt")
    commit(ours, "Start the testset")
    git(folder, "clone", "--quiet", "--bare", ours, origin)

    git(handbook, "switch", "--quiet", "--create", "raise")
    (handbook / "policies/travel.md").write_text(TRAVEL.replace("140", "160"))
    commit(handbook, "Raise the hotel cap")
    job = _handbook_job(runner, handbook)
    expect(job, passed=False, shown=job.read("summary"), said="sends 1 item to review")
    git(handbook, "switch", "--quiet", "main")
    git(handbook, "merge", "--quiet", "raise")

    job, branch = runner.schedule(), "corpus-update/7"
    expect(job, passed=True, shown=job.read("calls"), said=f"gh pr create --base main --head {branch}")
    expect(job, passed=True, shown=job.read("summary.md"), said="1 needs review")
    job = runner.pull_request(branch)
    expect(job, passed=False, shown=job.read("summary"), said="160 EUR")

    git(ours, "fetch", "--quiet", origin, f"{branch}:{branch}")
    git(ours, "switch", "--quiet", branch)
    goldspan("corpus", "pull")
    goldspan("review", "decide", "hotel", "--update")
    goldspan("repro")
    commit(ours, "Settle the hotel cap")
    git(ours, "push", "--quiet", origin, branch)
    job = runner.pull_request(branch, queued=True)
    expect(job, passed=True, shown=job.read("summary"), said="1 fixed here")
    git(ours, "switch", "--quiet", "main")
    git(ours, "merge", "--quiet", branch)

    goldspan("lock", "v1")
    [source] = json.loads((ours / "testsets/main/releases/v1.json").read_text())["sources"]
    assert source["revision"] == git(handbook, "rev-parse", "HEAD")
    assert "160 EUR per night." in (ours / "testsets/main/dev.jsonl").read_text()


def documented_job() -> str:
    """The workflow that the manual gives for the handbook's own pull requests."""
    pages = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    [text] = re.findall(r"(?s)```yaml\n(name: answers\n.*?)```", pages)
    return text


def _handbook_job(runner: Runner, handbook: Path) -> Job:
    """Runs the manual's job for the handbook's own pull requests, on the branch that is checked out."""
    job = runner.clone()
    job.work.rename(job.temp / "testset")
    job.work = job.temp
    git(job.work, "clone", "--quiet", handbook, "handbook")
    return runner.github(job, documented_job(), "pull_request", {"github.base_ref": "main"})
