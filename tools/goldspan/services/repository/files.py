"""Reading and writing inside a repository, and never outside it."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.text.names import is_portable_name

TEMPORARY_SUFFIX = ".goldspan-tmp"
# Wherever its cache is, DVC names each file by its MD5, with the first two digits as a folder.
_IN_DVC_CACHE = re.compile(r"[/\\][0-9a-f]{2}[/\\][0-9a-f]{30}$")


class Files(Protocol):
    """A repository's files: the working tree, or a revision. Paths are relative, with forward slashes."""

    def read(self, path: str) -> bytes | None:
        """Reads a file. Returns None where there is no such file."""

    def under(self, folder: str) -> list[str]:
        """Lists every file below the folder, relative to it and sorted."""


class WorkingFiles:
    """The `Files` of the working tree."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")  # noqa: PTH118 - pathlib drops the trailing separator
        self._real_folders: dict[str, str] = {}

    def locate(self, path: str) -> Path:
        """Resolves a path through any links, and refuses one that leads outside the repository.

        A link into DVC's cache is not resolved, so writing replaces the link and leaves the cache alone.
        """
        # Names are UTF-8 whatever the locale, as git has them.
        folder, _, name = os.fsdecode(path.encode(errors="surrogateescape")).rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(self._prefix + folder)
        real = named = self._real_folders[folder] + os.sep + name
        # Resolving every component of every path would cost as much as reading the documents.
        if not is_portable_name(name) or os.path.islink(real):  # noqa: PTH114
            real = os.path.realpath(real)
        if not real.startswith(self._prefix):
            remedy = "Put the file itself in the repository, not a link or a path that leaves it."
            if path.partition("/")[0] == "corpus":
                remedy += (
                    " For documents that live elsewhere, use `goldspan init --corpus SOURCE` or a submodule."
                )
            raise InputError.of("outside-repository", "leads outside the repository", remedy, file=path)
        return Path(named if real != named and _IN_DVC_CACHE.search(real) else real)

    def read(self, path: str) -> bytes | None:
        """Reads a file that is within the size limit. Returns None where there is no such file."""
        limit = limits.DOCUMENT_BYTES if path.startswith("corpus/") else limits.FILE_BYTES
        try:
            return read_whole(self.locate(path), limit)
        except (FileNotFoundError, NotADirectoryError):
            return None

    def under(self, folder: str) -> list[str]:
        """Lists every file below the folder, relative to it and sorted."""
        top = self.locate(folder)
        return sorted(self._walk(folder, "", (str(top),))) if top.is_dir() else []

    def _walk(self, top: str, prefix: str, above: tuple[str, ...]) -> Iterator[str]:
        with os.scandir(above[-1]) as entries:
            for entry in entries:
                name = os.fsencode(entry.name).decode(errors="surrogateescape")
                if not entry.is_dir():
                    yield prefix + name
                    continue
                real = str(self.locate(f"{top}/{prefix}{name}"))
                if real not in above:  # A link may lead back to a folder above it.
                    yield from self._walk(top, f"{prefix}{name}/", (*above, real))


class PlannedFiles:
    """Some `Files` as they would be with new contents, which may still grow."""

    def __init__(self, base: Files, contents: Mapping[str, bytes]) -> None:
        self.base, self._contents = base, contents

    def read(self, path: str) -> bytes | None:
        """Reads a file's new content, or else its present one."""
        return self._contents[path] if path in self._contents else self.base.read(path)

    def under(self, folder: str) -> list[str]:
        """Lists the present and the new files below the folder, relative to it and sorted."""
        new = (path.removeprefix(f"{folder}/") for path in self._contents if path.startswith(f"{folder}/"))
        return sorted({*self.base.under(folder), *new})


def read_whole(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """Reads a file, and refuses one of more than `limit` bytes."""
    if path.stat().st_size > limit:
        raise limits.file_too_large(path, limit)
    return path.read_bytes()


def destination(path: Path) -> Path:
    """Gives the file that a write to any path replaces: where its link leads, but never DVC's cache."""
    real = os.path.realpath(path)
    return Path(os.path.realpath(path.parent), path.name) if _IN_DVC_CACHE.search(real) else Path(real)


def keep_mode(old: Path, new: Path) -> None:
    """Gives a file the permissions of the one that it replaces, so that what was private stays private."""
    with suppress(OSError):  # There may be no old file, and some file systems have no permissions.
        if not is_link(old):
            shutil.copymode(old, new)


def is_link(path: Path) -> bool:
    """Whether a file is a link of either kind. Those that DVC makes are read-only for the cache's sake."""
    return path.is_symlink() or path.stat().st_nlink > 1


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path that takes the place of `path` once it is written whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}{TEMPORARY_SUFFIX}")
    try:
        yield temporary
        keep_mode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Writes a file whole or not at all. Text is written as UTF-8."""
    with replacing(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def ignored_folder(path: Path) -> Path:
    """Makes a folder that git ignores, whatever the repository's own rules."""
    if not (path / ".gitignore").exists():
        write_atomically(path / ".gitignore", "*\n")
    return path
