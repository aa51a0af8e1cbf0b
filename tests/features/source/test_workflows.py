"""The CI files' own steps, in fresh clones of each layout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from goldspan.services.repository.templates import top_files
from tests.conftest import LIBRARY
from tests.features.source.git_server import private_git_server
from tests.features.source.helpers import HOTEL, add_submodule, dvc, raise_cap
from tests.repository import Repository

pytestmark = pytest.mark.slow
PROGRAMS = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "scripts")


def host(repo, tmp_path):
    from workflow_replay import Runner

    repo.git("init", "--quiet", "--bare", origin := tmp_path / "origin.git")
    repo.git("remote", "add", "origin", origin.as_uri())
    repo.git("push", "--quiet", "--all", "origin")
    return Runner(origin, tmp_path, PROGRAMS)


def start_change(repo):
    repo.put(HOTEL)
    repo.commit()
    repo.git("switch", "--quiet", "--create", "change")


def assert_cap_reported(job, summary="summary"):
    assert not job.passed
    assert "1 document changed. 1 item affected: 1 needs review" in job.read(summary), job.log
    assert "140 EUR per night" in job.read(summary) and "160 EUR per night" in job.read(summary)


def test_a_handbook_from_connecting_to_merging(tmp_path):
    from handbook_journey import journey

    journey(tmp_path, PROGRAMS, real_pip=False)


def test_a_private_handbook_is_read_with_the_secret_token(repo, handbook, tmp_path):
    handbook.write("policies/差旅 规定.md", "出差住宿每晚不超过五百元。\r\n")
    handbook.commit()
    repo.goldspan("init", "--corpus", handbook.root / "policies")
    with private_git_server(tmp_path, "open-sesame") as address:
        repo.replace("corpus.dvc", f"file://{handbook.root}", f"{address}/handbook")
        repo.put(HOTEL)
        repo.commit()
        runner = host(repo, tmp_path)
        runner.server, runner.secrets = address, {"CORPUS_READ_TOKEN": "open-sesame"}
        job = runner.schedule()
        assert job.passed and "have not changed" in job.log, job.log
        raise_cap(handbook)
        handbook.commit()
        runner.schedule()
        assert_cap_reported(job := runner.pull_request("corpus-update/7"))
    assert "open-sesame" not in job.log + job.read("gitconfig")


def test_a_subfolder_in_a_merge_queue(tmp_path):
    outer = Repository(tmp_path / "outer")
    outer.write("pyproject.toml", '[project]\nname = "shop"\n')
    outer.git("init", "--quiet")
    outer.goldspan("init", "qa sets")
    inner = Repository(outer.root / "qa sets")
    inner.write("corpus/travel.md", LIBRARY["travel.md"])
    start_change(inner)
    raise_cap(inner, "corpus")
    inner.commit()
    assert_cap_reported(job := host(outer, tmp_path).pull_request("change", queued=True))
    assert "file=qa sets/testsets/main/dev.jsonl" in job.log
    assert 'name = "testset"' in job.read("base/pyproject.toml")


def test_the_change_that_adds_goldspan_to_another_python_project(tmp_path):
    shop = Repository(tmp_path / "shop")
    shop.write("pyproject.toml", '[project]\nname = "shop"\n')
    shop.git("init", "--quiet")
    shop.commit()
    shop.git("switch", "--quiet", "--create", "change")
    shop.goldspan("init")
    shop.write("corpus/travel.md", LIBRARY["travel.md"])
    shop.put(HOTEL)
    shop.commit()
    job = host(shop, tmp_path).pull_request("change")
    assert job.passed and "1 item added" in job.read("summary"), job.log
    assert "--requirement" in job.read("calls") and job.read("pin.txt").startswith("goldspan")


def test_the_change_that_moves_a_document_and_the_chunks_to_dvc(library, tmp_path):
    chunks = [{"doc_id": doc_id, "text": text} for doc_id, text in LIBRARY.items()]
    library.write_rows("chunks/ours.jsonl", chunks)
    library.configure(chunking={"strategy": "external"})
    start_change(library)
    library.git("rm", "-r", "--cached", "--quiet", "chunks", "corpus/travel.md")
    library.git("commit", "--quiet", "--message", "Take them out of git")
    raise_cap(library, "corpus")
    dvc(library, "add", "chunks", "corpus/travel.md")
    library.write(
        ".dvc/config", f"[core]\nremote = store\n['remote \"store\"']\nurl = {tmp_path / 'store'}\n"
    )
    dvc(library, "push", "chunks.dvc", "corpus/travel.md.dvc")
    library.commit()
    runner = host(library, tmp_path)
    assert_cap_reported(runner.pull_request("change"))
    from_fork = runner.pull_request("change", fork=True)
    assert not from_fork.passed and not (from_fork.work / "corpus/travel.md").exists()


def test_a_submodule(repo, handbook, tmp_path):
    add_submodule(repo, handbook)
    start_change(repo)
    raise_cap(handbook)
    handbook.commit()
    assert "1 needs review" in repo.goldspan("corpus", "update").out
    repo.commit()
    assert_cap_reported(host(repo, tmp_path).pull_request("change"))


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not on PATH")
def test_git_lfs(library, tmp_path):
    library.git("lfs", "install", "--local")
    library.git("lfs", "track", "corpus/*.md")
    start_change(library)
    raise_cap(library, "corpus")
    library.commit()
    assert_cap_reported(host(library, tmp_path).pull_request("change"))


def test_gitlab_updates_a_folder_and_checks_the_merge_request(tmp_path):
    share, ours = Repository(tmp_path / "share"), Repository(tmp_path / "ours")
    share.write("policies/travel.md", LIBRARY["travel.md"])
    assert "DVC remote" in share.goldspan("init", ours.root, "--corpus", "policies", "--ci", "gitlab").out
    ours.write(".dvc/config", f"[core]\nremote = store\n['remote \"store\"']\nurl = {tmp_path / 'store'}\n")
    dvc(ours, "push", "corpus.dvc")
    ours.put(HOTEL)
    ours.commit()
    raise_cap(share)
    runner = host(ours, tmp_path)
    job = runner.gitlab("goldspan-update")
    assert job.passed and "source_branch=corpus-update/7" in job.read("calls"), job.log
    assert_cap_reported(runner.gitlab("goldspan", "corpus-update/7"), "goldspan-summary.md")


def test_the_scheduled_update_leaves_an_open_pull_request_alone(repo, handbook, tmp_path):
    add_submodule(repo, handbook)
    repo.goldspan("init", "--ci", "github")
    repo.commit()
    raise_cap(handbook)
    handbook.commit()
    runner = host(repo, tmp_path)
    runner.environment["OPEN_REQUESTS"] = "typo\ncorpus-update/3\n"
    job = runner.schedule()
    assert job.passed and "still open" in job.log and "pr create" not in job.read("calls"), job.log


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_workflows_pass_actionlint(repo):
    from handbook_journey import documented_job

    for path, content in top_files("github", "qa sets/", scheduled=True).items():
        repo.write(path, content)
    repo.write(".github/workflows/answers.yml", documented_job())
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True, env=os.environ)
    assert (done.returncode, done.stdout) == (0, "")
