import re
import subprocess
import sys
from pathlib import Path

import pytest

from goldspan.features.pipeline.init import template_files
from goldspan.services.repository.templates import top_files

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


@pytest.mark.parametrize("script", ["references.py", "readme_figures.py"])
def test_generated_pages_are_in_step_with_their_source(script):
    # In a process of its own, as `make docs` runs it: here, earlier tests have used the commands.
    program = (
        "import runpy, sys; pages = runpy.run_path(sys.argv[1])['pages']();"
        "print(*(path.name for path, text in pages.items() if path.read_text('utf-8') != text))"
    )
    stale = subprocess.check_output([sys.executable, "-c", program, ROOT / "scripts" / script], text=True)
    assert stale.split() == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    names = [page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")]
    assert [name for name in names if f"({name}" not in readme] == []


def test_this_repository_runs_the_pipeline_that_init_writes():
    shared = ("dvc.yaml", "stages/", ".github/", ".pre-commit-config.yaml", ".gitattributes")
    written = template_files(example=True) | top_files("github")
    templates = {path: text for path, text in written.items() if path.startswith(shared)}
    # Any change to the source changes this one, and `repro` rewrites it.
    del templates["stages/engine-version.txt"]
    assert {path: (ROOT / path).read_bytes() for path in templates} == templates
