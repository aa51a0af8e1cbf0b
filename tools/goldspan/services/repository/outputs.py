"""The one guard on the files that a user names as a command's output."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import strings_in
from goldspan.services.repository import git
from goldspan.services.repository.files import destination, write_atomically
from goldspan.services.repository.project import Project, repository_root
from goldspan.services.repository.templates import REQUIREMENTS, template_layer, top_files

# A new file in these would be read as a document or as items.
_CLOSED_FOLDERS = ("corpus", "testsets")
_OWN_FOLDERS = ("chunks", "judges", "stages", "tools", ".git", ".github", ".gitlab", ".dvc", ".goldspan")
_OWN_FILES = ("*.dvc", "dvc.lock", ".dvcignore", "manifests/*.parquet", "manifests/resolved/*")
# Teams commit earlier outputs too, so being in git is not enough to make a file the repository's own.
_SOURCE_ENDINGS = (".py", ".sh", ".md", ".rst", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".lock")
_SHEET_ENDINGS = (".xlsx", ".csv", ".tsv")


def guard_output(
    path: Path | None,
    *,
    force: bool = False,
    inputs: Iterable[Path | None] = (),
    project: Project | None = None,
    is_sheet: bool = False,
    has_edits: Callable[[Path], bool] = lambda sheet: True,
) -> None:
    """Raises if writing to `path` would lose somebody's work. Call it before the work starts.

    An input is never replaced. Without `force`, neither is a repository's own file, nor a sheet that differs
    from what `remember_sheet` last saw in `project`, unless `has_edits` finds nothing in it to import.
    `is_sheet` says that people fill in this output, whatever its ending.
    """
    if path is None:
        return
    if path.exists() and any(one and one.exists() and path.samefile(one) for one in inputs):
        raise InputError.of("usage", "is an input, and would be overwritten", "Name another file.", file=path)
    if force:
        return
    # The name counts as well as where it leads: under DVC, a document may be a link into the cache.
    for place in (Path(os.path.realpath(path.parent), path.name), destination(path)):
        if cause := _why_kept(place):
            raise InputError.of("protected-output", cause, "Name another file, or add --force.", file=path)
    is_sheet = path.is_file() and (is_sheet or _is_sheet(path))
    if is_sheet and not (project and sheet_changed(project, path) is False) and has_edits(path):
        remedy = "Import it first, or name another file. --force overwrites it, and its edits are lost."
        raise InputError.of("unimported-edits", "may contain edits that were not imported", remedy, file=path)


def remember_sheet(project: Project, path: Path, *, is_sheet: bool = False) -> None:
    """Notes that a sheet, as it is now, holds nobody's work: it was just written, or all of it was read."""
    if is_sheet or _is_sheet(path):
        with suppress(OSError):  # In a read-only checkout, the next export only asks for --force.
            write_atomically(project.state("sheets") / _key(path), _digest(path))


def sheet_changed(project: Project, path: Path) -> bool | None:
    """Whether a sheet has changed since it was remembered. None for one that never was."""
    remembered = project.tree.read(f".goldspan/sheets/{_key(path)}")
    return None if remembered is None else remembered.decode() != _digest(path)


def _why_kept(path: Path) -> str | None:
    if (root := repository_root(path.parent)) is None:
        return None
    name = PurePosixPath(path.relative_to(root).as_posix())
    if name.parts and name.parts[0] in _CLOSED_FOLDERS:
        return f"an output may not be written here, in {name.parts[0]}/"
    return "is one of the repository's own files" if path.is_file() and _is_own(root, name) else None


def _is_own(root: Path, name: PurePosixPath) -> bool:
    return (
        name.parts[0] in _OWN_FOLDERS
        or any(map(name.match, _OWN_FILES))
        or str(name) in (*template_layer("repository"), *top_files("gitlab"), REQUIREMENTS)
        # A setting may name a file, such as a schema or training data.
        or name in map(PurePosixPath, strings_in(Project(root).params))
        or (name.suffix in _SOURCE_ENDINGS and git.committed(root, str(name)) is not None)
    )


def _is_sheet(path: Path) -> bool:
    if path.suffix.lower() not in _SHEET_ENDINGS or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(1) not in (b"", b"{", b"<")  # A run or a page, whatever its name.


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:24]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
