from pathlib import Path

import click
import pytest

from goldspan.cli import main
from goldspan.services.repository.project import Project
from tests.repository import Repository


def test_a_command_runs_in_the_folder_that_is_named(library, tmp_path):
    outside = Repository(tmp_path)
    assert (
        outside.goldspan("-C", "repo", "find", "Breakfast").out == library.goldspan("find", "Breakfast").out
    )
    library.write("run.txt", "q Q0 d 1 1.0 mine\n")
    library.write("qrels.txt", "q 0 d 1\n")
    assert "mine" in outside.goldspan("-C", "repo", "score", "run.txt", "--qrels", "qrels.txt").out
    assert "absent" in outside.goldspan("-C", "absent", "status", code=2).err


def test_the_folder_is_left_again(repo):
    start = Path.cwd()
    with pytest.raises(SystemExit):
        main(["-C", str(repo.root), "fmt"])
    assert Path.cwd() == start


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, click.Abort])
def test_ctrl_c_exits_130_and_says_nothing(repo, monkeypatch, interruption):
    def interrupted():
        raise interruption

    monkeypatch.setattr(Project, "open", interrupted)
    assert repo.goldspan("status", code=130).err == ""


def test_a_mistyped_command_suggests_the_nearest(repo):
    assert "Did you mean `status`?" in repo.goldspan("stauts", code=2).err
    assert "Did you mean" not in repo.goldspan("xyzzy", code=2).err
