"""The pipeline under the real DVC."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

from tests.repository import Repository


def dvc(repo, *arguments, code=0):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return repo.spawn(*arguments, module="dvc", code=code, env=os.environ | {"PATH": path})


def outputs(repo):
    written = {
        path: content for path, content in repo.snapshot("manifests").items() if ".cache" not in path.parts
    }
    return written, repo.read("dvc.lock")


def gold_text(repo, item_id):
    [row] = [row for row in repo.rows("manifests/resolved/main.jsonl") if row["id"] == item_id]
    chunks = pq.read_table(repo.root / "manifests/chunks.parquet").to_pylist()
    gold = [chunk for chunk in chunks if chunk["chunk_id"] in row["ground_truth_chunk_ids"]]
    return "".join(repo.read(c["source_path"])[c["start_char"] : c["end_char"]] for c in gold)


def test_the_main_job_with_dvc_off_path(example):
    only_git = os.environ | {"PATH": str(Path(shutil.which("git")).parent)}
    quote, items = "Lodging in Germany is capped at 140 EUR per night.", example.snapshot()
    assert "62 ok, 0 to review" in example.spawn("repro", env=only_git).out
    first, wide = outputs(example), gold_text(example, "hotel-cap")
    assert quote in wide
    assert "Running stage 'remap'" not in dvc(example, "repro").out
    assert outputs(example) == first

    example.configure(chunking={"size": 80})
    assert "62 ok, 0 to review" in example.spawn("repro").out
    assert quote in gold_text(example, "hotel-cap") != wide
    assert example.snapshot() == items

    example.write("testsets/main/inbox.jsonl", "not json\n")
    items = example.snapshot()
    failed = example.spawn("repro", code=2)
    assert "Running stage 'manifest'" not in failed.out
    assert "inbox.jsonl:1" in failed.err
    assert example.snapshot() == items


def test_a_corpus_under_dvc_in_a_fresh_clone(example, tmp_path):
    example.git("rm", "-r", "--cached", "--quiet", "corpus")
    example.git("commit", "--quiet", "--message", "Take the corpus out of git")
    dvc(example, "add", "corpus")
    dvc(example, "remote", "add", "--default", "folder", tmp_path / "remote")
    dvc(example, "push")
    example.commit()
    example.git("clone", "--quiet", ".", tmp_path / "clone")
    clone = Repository(tmp_path / "clone")
    assert "dvc pull" in clone.goldspan("repro", code=2).err

    clone.write("corpus/travel.md", example.read("corpus/travel.md"))
    assert "not fully pulled: 11 files" in dvc(clone, "repro", code=None).err
    clone.git("checkout", "corpus.dvc")
    shutil.rmtree(clone.root / "corpus")
    assert "62 ok, 0 to review" in clone.spawn("repro", "--pull").out

    (clone.root / "corpus/travel.md").unlink()
    assert "1 file missing, such as travel.md" in clone.goldspan("repro", code=2).err
    dvc(clone, "add", "corpus")
    assert clone.resolve()["hotel-cap"]["state"] == "review"


def test_an_empty_repository_runs_inside_another_and_overwrites_nothing(tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    inner = Repository(tmp_path / "evaluation")
    inner.write("README.md", "Ours.")
    assert "kept your README.md" in inner.goldspan("init", ".").err
    assert (inner.read("README.md"), (inner.root / ".git").exists()) == ("Ours.", False)
    assert "analytics = false" in inner.read(".dvc/config")
    assert "0 items" in inner.spawn("repro").out
    assert "Wrote 0 files" in inner.goldspan("init", ".").out
