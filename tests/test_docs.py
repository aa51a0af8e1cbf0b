import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from goldspan.features.pipeline.init import template_files
from goldspan.services.repository.templates import top_files

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


@pytest.mark.slow
def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    steps = [step.strip().split("\n") for step in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]
    script = "".join(f"{command} || exit 1\necho '<done>'\n" for command, *_ in steps)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for (command, *shown), printed in zip(steps, done.stdout.split("<done>")[:-1], strict=True):
        assert [line for line in shown if line not in printed] == [], f"{command}\n{printed}"


def test_the_references_are_in_step_with_the_code():
    pages = runpy.run_path(str(ROOT / "scripts/references.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text("utf-8") != text] == [], (
        "run `make docs`"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_this_repository_runs_the_pipeline_that_init_writes():
    shared = ("dvc.yaml", "stages/", ".github/", ".pre-commit-config.yaml", ".gitattributes")
    written = template_files(example=True) | top_files("github")
    templates = {path: text for path, text in written.items() if path.startswith(shared)}
    # Any change to the source changes this one, and `repro` rewrites it.
    del templates["stages/engine-version.txt"]
    assert {path: (ROOT / path).read_bytes() for path in templates} == templates
