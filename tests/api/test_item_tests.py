import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from tests.features.evaluate.scored import CAP, NOISE, PERFECT
from tests.repository import item

TESTS = f"""
import pytest
REPLIES = {PERFECT!r} | {{"cap": ([{NOISE!r}], "90 EUR."), "secret": ([{NOISE!r}], "On Fridays.")}}

async def ask(request):
    retrieved, answer = REPLIES[request["id"]]
    return {{"retrieved": retrieved, "answer": answer}}

def test_rag(goldspan_item):
    goldspan_item.check(ask)
"""


@pytest.fixture(autouse=True)
def plug_in(monkeypatch):
    """Loads it whether or not its entry point is installed, and no other."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "goldspan.pytest_plugin")


def run_tests(desk, *options, code=0, tests=TESTS):
    desk.write("test_rag.py", tests)
    said = desk.spawn("-v", "-rs", "test_rag.py", *options, module="pytest", code=code).out
    return dict(re.findall(r"test_rag\[(.*?)\] ([A-Z]+)", said)), said


def test_each_item_is_a_test_that_passes_fails_or_waits_for_review(desk):
    desk.replace("corpus/条款.md", "五百", "八百")
    outcomes, said = run_tests(desk, code=1)
    assert outcomes == dict.fromkeys(PERFECT, "PASSED") | {"cap": "FAILED", "wait": "SKIPPED"}
    for line in (
        "blame: retrieval",
        "question: What is the lodging cap?",
        "expected: 140 EUR a night.",
        "given: 90 EUR.",
        f"missing evidence: policy.md 0-50: {CAP}",
        "wait is under review: ",
    ):
        assert line in said


def test_items_are_selected_by_marker_and_options(desk):
    assert list(run_tests(desk, "--goldspan-risk=high", code=1)[0]) == ["cap"]
    marked = TESTS.replace("def test_rag", "@pytest.mark.goldspan(tag='travel')\ndef test_rag")
    assert list(run_tests(desk, "--strict-markers", code=1, tests=marked)[0]) == ["cap"]
    said = run_tests(desk, "--goldspan-tag=travle", code=2)[1]
    assert "Did you mean `travel`?" in said and "Traceback" not in said


def test_an_item_of_which_nothing_was_measured_does_not_pass(desk):
    tests = "def test_rag(goldspan_item):\n    goldspan_item.check([])\n"
    assert run_tests(desk, "-k", "pets", tests=tests)[0] == {"pets": "SKIPPED"}


def test_the_holdout_needs_a_release_and_its_use_is_logged(desk):
    desk.put(item("secret", NOISE, ground_truth_answer="On Fridays."), split="holdout")
    assert "holdout-unlocked" in run_tests(desk, "--goldspan-split=holdout", code=2)[1]
    desk.commit()
    desk.goldspan("lock", "v1")
    assert run_tests(desk, "--goldspan-split=holdout")[0] == {"secret": "PASSED"}
    [use] = desk.snapshot("testsets/main/holdout_uses").values()
    assert b'"command": "pytest"' in use


def test_the_examples_in_the_docs_run(example_repository, tmp_path):
    shutil.copytree(example_repository, tmp_path / "eval")
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/installed_run.py"))
    assert "test_rag[advance] FAILED" in script["python_examples"](sys.executable, tmp_path)
