"""The one door to git."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from goldspan.model.errors import InputError

if TYPE_CHECKING:
    import git


def _git(folder: Path) -> "git.Git":
    # Without this, GitPython raises at import where git is missing, before we can say so.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    import git

    if not git.GIT_OK:
        raise InputError.of("no-git", "git was not found", "Install git, and put it on PATH.")
    return git.Git(folder)


def ask(folder: Path, *arguments: str) -> bytes | None:
    """What a git command prints, or None where it fails."""
    command = _git(folder)
    status, output, _ = command.execute(
        [command.GIT_PYTHON_GIT_EXECUTABLE, *arguments],
        with_extended_output=True,
        with_exceptions=False,
        stdout_as_string=False,
        strip_newline_in_stdout=False,
    )
    return None if status else bytes(output)


def top_level(folder: Path) -> Path | None:
    """The root of the work tree that holds this folder."""
    found = ask(folder, "rev-parse", "--show-toplevel")
    return Path(os.fsdecode(found).strip()).resolve() if found else None


def init(folder: Path) -> None:
    _git(folder).init("--quiet")


def identity(folder: Path) -> str:
    """`Name <email>` as git would sign a commit here."""
    name, email = (
        (ask(folder, "config", f"user.{key}") or b"").decode().strip() for key in ("name", "email")
    )
    name, email = os.environ.get("GIT_AUTHOR_NAME", name), os.environ.get("GIT_AUTHOR_EMAIL", email)
    if not (name and email):
        remedy = "Run `git config user.name NAME` and `git config user.email ADDRESS`."
        raise InputError.of("no-identity", "git does not know who you are", remedy)
    return f"{name} <{email}>"


def committed(folder: Path, path: str) -> bytes | None:
    """A file as HEAD has it."""
    return ask(folder, "show", f"HEAD:./{path}")


def left_out_of_checkout(folder: Path, path: str) -> list[str]:
    """The tracked files under `path` that a sparse checkout does not have."""
    listed = os.fsdecode(ask(folder, "ls-files", "-z", "-t", "--", path) or b"").split("\0")
    return [line[2:] for line in listed if line.startswith("S ") and not (folder / line[2:]).exists()]
