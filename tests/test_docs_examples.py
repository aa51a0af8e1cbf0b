"""Runs the manual's `console` blocks. Each line of output that a page shows must really be printed."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"
TUTORIALS = [DOCS / "tutorial.md", DOCS / "tutorial.zh.md"]


def steps(page):
    """Each command of the page, followed by the lines that it shows as output."""
    blocks = re.findall(r"(?s)```console\n(.*?)```", page.read_text("utf-8"))
    return [step.strip().split("\n") for step in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]


def follow(page, folder):
    script = "".join(f"{command} || exit 1\necho '<done>'\n" for command, *_ in steps(page))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
    for (command, *shown), printed in zip(steps(page), done.stdout.split("<done>")[:-1], strict=True):
        assert [line for line in shown if line not in printed] == [], f"{command}\n{printed}"


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_the_tutorial_runs_and_prints_what_it_shows(page, tmp_path):
    follow(page, tmp_path)


def test_both_tutorials_teach_the_same_commands():
    english, chinese = ({tuple(step[0].split()[:2]) for step in steps(page)} for page in TUTORIALS)
    assert english == chinese


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in sorted(DOCS.rglob("*.md")) if steps(page) and page not in TUTORIALS],
    ids=lambda page: page.name,
)
def test_a_guide_prints_what_it_shows_in_the_example_repository(page, example):
    follow(page, example.root)
