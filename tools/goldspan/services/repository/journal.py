"""Changing several files as one, under a lock.

New contents are staged whole, then a journal commits them, then they are renamed into place. A command that
is killed before the journal is written has changed nothing; after it, the next command finishes the renames,
unless one of the files has changed meanwhile.
"""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.text.messages import first_few
from goldspan.services.repository.files import WorkingFiles, ignored_folder, is_link, keep_mode

_STAGED = ".goldspan/staged"
_JOURNAL = f"{_STAGED}/journal.json"
_LOCK_WAIT_SECONDS = 600


class _Change(NamedTuple):
    staged: str
    path: str
    old: str | None
    new: str | None = None
    """The digest of the new content. The first release did not record it."""


@contextmanager
def exclusive(lock_file: Path) -> Iterator[None]:
    """Holds a lock, after waiting for any other command that has it. It is freed when a process dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=_LOCK_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        remedy = "Wait for it to end, and run this again."
        raise InputError.of("busy", "another goldspan command is changing this repository", remedy) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def locked(tree: WorkingFiles) -> Iterator[None]:
    """Holds the lock on the repository's tracked files, and first finishes any interrupted change."""
    with exclusive(ignored_folder(tree.locate(".goldspan")) / "lock"):
        _replay(tree)
        yield


def finish_interrupted(tree: WorkingFiles) -> None:
    """Finishes the change of a command that was killed after it wrote its journal, if there is one."""
    if (tree.root / _JOURNAL).exists():
        with locked(tree):
            pass


def commit(tree: WorkingFiles, contents: Mapping[str, bytes]) -> list[str]:
    """Writes the files that differ, and returns their paths. The lock must be held."""
    old = {path: tree.read(path) for path in contents}
    changed = [path for path, content in contents.items() if content != old[path]]
    if not changed:
        return []
    # Files that grow go first, so that a moving item is never in neither file.
    changed.sort(key=lambda path: len(old[path] or b"") - len(contents[path]))
    for path in changed:
        _require_writable(tree, path)
    rows = [(path, _digest(old[path]), _digest(contents[path])) for path in changed]
    staged = tree.locate(_STAGED)
    staged.mkdir()
    try:
        for number, path in enumerate(changed):
            _write_durably(staged / str(number), contents[path])
        _write_durably(staged / "next", json.dumps(rows).encode())
    except OSError as error:
        shutil.rmtree(staged)
        raise OSError(error.errno, error.strerror, changed[0]) from None
    (staged / "next").replace(tree.locate(_JOURNAL))
    _replay(tree)
    return changed


def _require_writable(tree: WorkingFiles, path: str) -> None:
    """A rename that fails after the journal is written would leave the change to a later command."""
    target = tree.locate(path)
    folder = next(folder for folder in target.parents if folder.exists())
    protected = target.exists() and not is_link(target) and not target.stat().st_mode & stat.S_IWUSR
    if protected or not os.access(folder, os.W_OK | os.X_OK):
        cause = "is read-only" if protected else "is in a read-only folder"
        remedy = "Nothing was changed. Make it writable, and run this again."
        raise InputError.of("read-only", cause, remedy, file=path)


def _read_journal(tree: WorkingFiles) -> list[_Change]:
    try:
        rows = json.loads(tree.read(_JOURNAL) or b"[]")
        return [_Change(f"{_STAGED}/{n}", os.fspath(path), *rest) for n, (path, *rest) in enumerate(rows)]
    except (ValueError, TypeError, RecursionError):
        remedy = f"Look at `git status` and at the new contents in {_STAGED}, then delete that folder."
        raise InputError.of("interrupted", "is damaged", remedy, file=_JOURNAL) from None


def _replay(tree: WorkingFiles) -> None:
    changes = _read_journal(tree)
    pending = [change for change in changes if tree.locate(change.staged).exists()]
    for change in pending if pending and _is_still_wanted(tree, changes, pending) else ():
        source, target = tree.locate(change.staged), tree.locate(change.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        keep_mode(target, source)
        source.replace(target)
    if (staged := tree.locate(_STAGED)).exists():
        tree.locate(_JOURNAL).unlink(missing_ok=True)
        shutil.rmtree(staged)


def _is_still_wanted(tree: WorkingFiles, changes: list[_Change], pending: list[_Change]) -> bool:
    """False if every file was put back as it was, as by `git restore`. Raises on any other edit."""
    today = {change: _digest(tree.read(change.path)) for change in changes}
    if all(digest == change.old for change, digest in today.items()):
        return len(pending) == len(changes)
    waiting = set(pending)
    for change, digest in today.items():
        is_new = digest == change.new if change.new else digest != change.old
        if not (digest == change.old if change in waiting else is_new):
            unwritten = first_few([f"{one.path} (as {one.staged})" for one in pending])
            raise InputError.of(
                "interrupted",
                "was edited after a command was interrupted while changing it",
                f"That command did not write {unwritten}. Take what you need, then delete {_STAGED}.",
                file=change.path,
            )
    return True


def _write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
