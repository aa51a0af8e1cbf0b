"""Changing several files as one, under a lock.

New contents are staged whole, then a journal commits them, then they are renamed into place. A command that
is killed before the journal is written has changed nothing; after it, the next command finishes the renames.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.services.repository.files import WorkingFiles, ignored_folder

_STAGED = ".goldspan/staged"
_JOURNAL = f"{_STAGED}/journal.json"
_LOCK_WAIT_SECONDS = 600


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
    staged = tree.locate(_STAGED)
    staged.mkdir()
    try:
        for number, path in enumerate(changed):
            _write_durably(staged / str(number), contents[path])
        _write_durably(staged / "next", json.dumps([(path, _digest(old[path])) for path in changed]).encode())
    except OSError as error:
        shutil.rmtree(staged)
        raise OSError(error.errno, error.strerror, changed[0]) from None
    (staged / "next").replace(tree.locate(_JOURNAL))
    _replay(tree)
    return changed


def _replay(tree: WorkingFiles) -> None:
    staged = tree.locate(_STAGED)
    journal = json.loads(tree.read(_JOURNAL) or b"[]")
    changes = ((staged / str(number), path, digest) for number, (path, digest) in enumerate(journal))
    pending = [change for change in changes if change[0].exists()]
    for source, path, old_digest in pending:
        if _digest(tree.read(path)) != old_digest:
            raise InputError.of(
                "interrupted",
                "was edited after a command was interrupted while changing it",
                f"Its version is {_STAGED}/{source.name}. Take what you need, then delete {_STAGED}.",
                file=path,
            )
    for source, path, _ in pending:
        target = tree.locate(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    if staged.exists():
        shutil.rmtree(staged)


def _write_durably(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()
