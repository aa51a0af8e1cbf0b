"""`init` and the hook, in repositories that teams already have."""

import shlex
import shutil

import pytest
import yaml

from tests.repository import Repository, item

QUOTE = "Lodging in Germany is capped at 140 EUR per night."


@pytest.fixture
def outer(library, tmp_path):
    """A git repository with a testset in `qa sets/`."""
    made = Repository(tmp_path / "outer")
    library.put(item("hotel", QUOTE, "travel.md"))
    shutil.copytree(library.root, made.root / "qa sets", ignore=shutil.ignore_patterns(".git"))
    made.git("init", "--quiet")
    return made


def test_the_hook_of_a_subfolder_in_a_linked_worktree(outer, tmp_path, monkeypatch):
    assert "../.github/workflows/goldspan.yml" in outer.goldspan("init", "qa sets").out
    assert "/qa\\ sets/params.yaml @" in outer.read(".github/CODEOWNERS")
    outer.commit()
    outer.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked = Repository(tmp_path / "linked")
    linked.replace("qa sets/corpus/travel.md", "140", "160")
    [hook] = yaml.safe_load(linked.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    monkeypatch.setenv("GIT_DIR", linked.git("rev-parse", "--absolute-git-dir").strip())
    said = linked.goldspan(*shlex.split(hook["entry"])[1:], code=1).out
    assert "1 document changed" in said and "added" not in said


def test_a_teams_own_ci_files_stay_in_force(outer):
    outer.write("CODEOWNERS", "* @shop\n")
    outer.write(".gitlab-ci.yml", "test: {script: make}\n")
    said = outer.goldspan("init", "qa sets").err
    assert "kept your ../CODEOWNERS" in said and "local: .gitlab/goldspan.yml" in said
    assert [path.name for path in outer.snapshot(".gitlab")] == ["goldspan.yml"]
    assert not (outer.root / ".github").exists()


def test_another_users_repository_gets_gits_own_cure(outer, monkeypatch):
    outer.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for command in (["init", "qa sets"], ["-C", "qa sets", "check", "--base", "main"]):
        assert "safe.directory" in outer.goldspan(*command, code=2).err
    assert not (outer.root / "qa sets/.git").exists()


def test_a_link_that_leaves_the_repository_names_the_better_ways(repo, tmp_path):
    shutil.rmtree(repo.root / "corpus")
    (repo.root / "corpus").symlink_to(tmp_path)
    assert "init --corpus" in repo.goldspan("status", code=2).err


@pytest.mark.slow
def test_the_pipeline_sees_an_edit_behind_a_linked_folder(repo):
    repo.write("docs/travel.md", f"# Travel\n\n{QUOTE}\n")
    (repo.root / "corpus/hr").symlink_to("../docs")
    repo.put(item("hotel", QUOTE, "hr/travel.md"))
    repo.spawn("repro", "remap")
    repo.replace("docs/travel.md", "140", "160")
    assert "1 to review" in repo.spawn("repro", "remap").out
