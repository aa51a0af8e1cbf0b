"""`format-1/` was written by the first release. Never change it: every later version must open it."""

import runpy
import shutil
from contextlib import chdir
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.compatibility.office import office_repository, restore_locked_corpus
from tests.repository import Repository


@pytest.fixture
def stored(tmp_path):
    repo = Repository(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "repo"))
    repo.git("init", "--quiet")
    repo.commit()
    return repo


def holds(old, new):
    """Whether `new` has all that `old` had. Later versions may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(holds, old, new)) if isinstance(old, list) else old == new


def test_its_stages_give_the_same_verdicts_and_chunk_ids(stored):
    with chdir(stored.root):
        for stage in ("manifest", "remap", "push_review", "score"):
            runpy.run_path(f"stages/{stage}.py", run_name="__main__")
    assert holds(stored.rows("resolved.jsonl"), stored.rows("manifests/resolved/main.jsonl"))


def test_its_items_reviews_and_lock_stand(stored):
    stored.goldspan("fmt", "--check")
    stored.goldspan("verify", "v1")
    stored.goldspan("check", "--base", "HEAD")
    assert "seat" in stored.goldspan("review", "list").out


def test_its_run_result_and_sheet_open(stored):
    before = stored.snapshot()
    stored.goldspan("compare", "result.json", "run.jsonl")
    stored.goldspan("report", "result.json")
    stored.goldspan("import", "table", "sheet.csv")
    assert stored.snapshot() == before


@pytest.mark.parametrize("command", ["fmt", "check", "split", "status", "repro"])
def test_a_newer_format_is_refused(stored, command):
    stored.replace("params.yaml", "format_version: 1", "format_version: 99")
    assert "Upgrade goldspan" in stored.goldspan(command, code=2).err


def test_word_pdf_and_html_give_the_same_text_chunks_and_states(tmp_path):
    repo = office_repository(tmp_path)
    assert holds(repo.rows("resolved.jsonl"), list(repo.resolve().values()))
    assert holds(repo.rows("chunks.jsonl"), pq.read_table(tmp_path / "manifests/chunks.parquet").to_pylist())
    restore_locked_corpus(repo)
    repo.goldspan("verify", "v1")
    repo.goldspan("fmt", "--check")


def test_changing_a_status_adds_no_field_that_the_first_release_refuses(stored):
    before = stored.read("testsets/main/releases/v1.json")
    stored.goldspan("releases", "v1", "--status", "dev")
    assert stored.read("testsets/main/releases/v1.json") == before.replace('"active"', '"dev"')


def test_it_upgrades_with_its_lock_and_verdicts(stored):
    stored.goldspan("upgrade")
    stored.goldspan("verify", "v1")
    stored.goldspan("check", "--base", "HEAD")
    states = {row["id"]: row["state"] for row in stored.rows("resolved.jsonl")}
    assert {key: row["state"] for key, row in stored.resolve().items()} == states
