"""A change that was interrupted, or that meets a read-only file, loses nothing."""

import json
import os
from pathlib import Path
from unittest import mock

import pytest

from goldspan.services.repository import journal

INBOX, JOURNAL = "testsets/main/inbox.jsonl", ".goldspan/staged/journal.json"


@pytest.fixture
def interrupted(repo):
    """A line was moving from `a` to `b`. Only `b` has been written."""
    repo.write("a", "line\n")
    repo.write("b", "")
    tree, rename = repo.project.tree, Path.replace

    def stop_at_a(source, target):
        if target.name == "a":
            raise KeyboardInterrupt
        return rename(source, target)

    with (
        journal.locked(tree),
        mock.patch.object(Path, "replace", stop_at_a),
        pytest.raises(KeyboardInterrupt),
    ):
        journal.commit(tree, {"a": b"", "b": b"line\n"})
    return repo


@pytest.mark.parametrize("first_release", [False, True])
@pytest.mark.parametrize(("restored", "expected"), [(False, ("", "line\n")), (True, ("line\n", ""))])
def test_the_change_is_finished_unless_its_files_were_restored(
    interrupted, first_release, restored, expected
):
    if first_release:
        interrupted.write(JOURNAL, json.dumps([row[:2] for row in json.loads(interrupted.read(JOURNAL))]))
    if restored:
        interrupted.write("b", "")
    interrupted.goldspan("fmt")
    assert (interrupted.read("a"), interrupted.read("b")) == expected
    assert not (interrupted.root / JOURNAL).parent.exists()


@pytest.mark.parametrize("path", ["a", "b"])
def test_an_edit_of_any_of_its_files_stops_it(interrupted, path):
    interrupted.write(path, "edited\n")
    before = interrupted.read("a"), interrupted.read("b")
    assert f"{path}: error: was edited after" in interrupted.goldspan("fmt", code=2).err
    assert (interrupted.read("a"), interrupted.read("b")) == before


@pytest.mark.parametrize("content", ["{", "7", "[[]]", "[[1, 2]]", '[["a", 1, 2, 3]]', b"\xff"])
def test_a_damaged_journal_is_named(interrupted, content):
    interrupted.write(JOURNAL, content)
    assert "is damaged" in interrupted.goldspan("fmt", code=2).err


def test_a_read_only_file_is_left_alone_and_a_private_one_stays_private(repo):
    (repo.root / INBOX).chmod(0o400)
    assert f"{INBOX}: error: is read-only" in repo.goldspan("add", "-q", "Why?", code=2).err
    (repo.root / INBOX).chmod(0o600)
    repo.goldspan("add", "-q", "How?")
    assert [row["question"] for row in repo.rows(INBOX)] == ["How?"]
    assert (repo.root / INBOX).stat().st_mode & 0o777 == 0o600


def test_a_change_that_a_read_only_folder_refused_does_not_land_later(repo):
    with mock.patch.object(os, "access", return_value=False):  # Permissions do not bind root.
        assert ".jsonl: error: is in a read-only folder" in repo.goldspan("add", "-q", "Why?", code=2).err
    repo.goldspan("fmt")
    assert repo.read(INBOX) == ""
