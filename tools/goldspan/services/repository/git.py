"""The one door to git."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.text.messages import first_few

if TYPE_CHECKING:
    import git

# Git sets these for a hook. They hold only in the hook's own folder, and not in a subfolder or a submodule.
_FOR_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
LINK, SUBMODULE = "120000", "160000"
"""Modes of a `TreeEntry`."""


def marker(folder: Path) -> Path | None:
    """Finds the `.git` at or above a folder, without starting git."""
    found = (top / ".git" for top in (folder.resolve(), *folder.resolve().parents))
    return next((one for one in found if one.is_file() or (one / "HEAD").exists()), None)


def _git(folder: Path) -> "git.Git":
    if not os.environ.keys().isdisjoint(_FOR_A_HOOK) and marker(folder):
        for name in _FOR_A_HOOK:
            os.environ.pop(name, None)
    # Without this, GitPython raises at import where git is missing, before we can say so.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    import git

    if not git.GIT_OK:
        raise InputError.of("no-git", "git was not found", "Install git, and put it on PATH.")
    return git.Git(folder)


def _execute(folder: Path, *arguments: str) -> tuple[int, bytes, str]:
    command = _git(folder)
    status, output, said = command.execute(
        [command.GIT_PYTHON_GIT_EXECUTABLE, "--literal-pathspecs", *arguments],
        with_extended_output=True,
        with_exceptions=False,
        stdout_as_string=False,
        strip_newline_in_stdout=False,
    )
    return status, bytes(output), str(said)


def ask(folder: Path, *arguments: str) -> bytes | None:
    """Runs a git command and returns what it prints, or None where it fails."""
    status, output, _ = _execute(folder, *arguments)
    return None if status else output


def run(folder: Path, *arguments: str) -> bytes:
    """Runs a git command and returns what it prints. Where it fails, git's own words are the error."""
    status, output, said = _execute(folder, *arguments)
    if status:
        cause = f"`git {arguments[0]}` failed: {said.strip() or os.fsdecode(output).strip()}"
        raise InputError.of("git", cause, "Fix that, and run this again.")
    return output


def _words(folder: Path, *arguments: str) -> list[str]:
    return os.fsdecode(ask(folder, *arguments) or b"").split()


def top_level(folder: Path) -> Path | None:
    """Returns the root of the work tree that holds this folder, or None outside git.

    Where git refuses a repository, as it does another user's, its own words and cure are the error.
    """
    found = (run if marker(folder) else ask)(folder, "rev-parse", "--show-toplevel")
    return Path(os.fsdecode(found).strip()).resolve() if found else None


def init(folder: Path) -> None:
    """Makes the folder a git repository."""
    run(folder, "init", "--quiet")


def identity(folder: Path) -> str:
    """Returns `Name <email>` as git would sign a commit here."""
    name, email = (
        (ask(folder, "config", f"user.{key}") or b"").decode().strip() for key in ("name", "email")
    )
    name, email = os.environ.get("GIT_AUTHOR_NAME", name), os.environ.get("GIT_AUTHOR_EMAIL", email)
    if not (name and email):
        remedy = "Run `git config user.name NAME` and `git config user.email ADDRESS`."
        raise InputError.of("no-identity", "git does not know who you are", remedy)
    return f"{name} <{email}>"


def committed(folder: Path, path: str) -> bytes | None:
    """Reads a file as HEAD has it. Returns None where HEAD has no such file."""
    return ask(folder, "show", f"HEAD:./{path}")


def left_out_of_checkout(folder: Path, path: str) -> list[str]:
    """Lists the tracked files under `path` that a sparse checkout does not have."""
    listed = os.fsdecode(ask(folder, "ls-files", "-z", "-t", "--", path) or b"").split("\0")
    return [line[2:] for line in listed if line.startswith("S ") and not (folder / line[2:]).exists()]


def commit_of(folder: Path, ref: str) -> str | None:
    """Resolves a user's name for a commit to its hash, or None. Only such hashes are passed on to git."""
    if ref.startswith(("-", "^")) or not ref.isprintable():
        return None
    # In two steps, since `:/words` would take the suffix for part of its pattern.
    found = _words(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
    commits = found and _words(folder, "rev-parse", "--verify", "--quiet", f"{found[0]}^{{commit}}")
    return commits[0] if commits else None


def require_commit(folder: Path, ref: str) -> str:
    """Resolves a name as `commit_of` does, and raises an error that says why where it cannot."""
    if commit := commit_of(folder, ref):
        return commit
    if top_level(folder) is None:
        raise InputError.of("no-git", f"{folder} is in no git repository", "Run `goldspan init` and commit.")
    if is_shallow(folder):
        raise too_shallow(f"`{ref}`")
    remedy = "Check its spelling, or run `git fetch origin`; a fetched branch is named `origin/BRANCH`."
    if branches := _words(folder, "for-each-ref", "--format=%(refname:short)", "refs/heads"):
        remedy += f" The branches here: {first_few(branches)}."
    raise InputError.of("unknown-revision", f"git knows no revision `{ref}`", remedy)


def is_shallow(folder: Path) -> bool:
    """Tells whether the clone lacks part of its history."""
    return _words(folder, "rev-parse", "--is-shallow-repository") == ["true"]


def too_shallow(wanted: str) -> InputError:
    """Makes the error for a shallow clone that lacks what is `wanted`."""
    return InputError.of(
        "shallow-clone",
        f"this clone is shallow, and lacks {wanted}",
        "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, and name a branch as "
        "`origin/BRANCH`. In GitHub Actions, give actions/checkout `fetch-depth: 0`.",
    )


def fork_point(folder: Path, commit: str) -> str:
    """Finds where the working tree's history left that commit's. A merge that is under way counts as done."""
    heads = [head for name in ("HEAD", "MERGE_HEAD") if (head := commit_of(folder, name))]
    found = _words(folder, "merge-base", commit, *heads)
    if not found and is_shallow(folder):
        raise too_shallow("the commit at which this branch left the base")
    return found[0] if found else commit


def commits_touching(folder: Path, path: str) -> list[str]:
    """Lists the commits that change a path, oldest first, on any branch or tag."""
    return _words(folder, "rev-list", "--all", "--full-history", "--reverse", "--topo-order", "--", path)


def prefix(folder: Path) -> str:
    """Returns the folder's path in its work tree, with a final slash. It is empty at the top."""
    return os.fsdecode(ask(folder, "rev-parse", "--show-prefix") or b"").rstrip("\n")


def edited_since(folder: Path, commit: str, path: str) -> set[str]:
    """Lists the tracked files under `path` that the working tree does not have as the commit has them."""
    options = ("--name-only", "-z", "--no-renames", "--relative", "--no-ext-diff")
    return set(filter(None, os.fsdecode(run(folder, "diff", *options, commit, "--", path)).split("\0")))


def uncommitted(folder: Path, *paths: str) -> list[str]:
    """Lists new and edited files, relative to the folder."""
    listed = run(folder, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *paths)
    skipped = len("XY ") + len(prefix(folder))
    return [line[skipped:] for line in os.fsdecode(listed).split("\0") if line]


class TreeEntry(NamedTuple):
    """One file in a commit."""

    mode: str
    name: str
    """Of the git object."""


def tree(folder: Path, commit: str) -> dict[str, TreeEntry]:
    """Lists every file of the commit under the folder, by its path from there."""
    rows = (
        row.split("\t", 1) for row in os.fsdecode(run(folder, "ls-tree", "-rz", commit)).split("\0") if row
    )
    return {path: TreeEntry(*facts.split()[::2]) for facts, path in rows}


def tracked(folder: Path) -> dict[str, TreeEntry]:
    """Lists every file in git's index under the folder, by its path from there."""
    listed = os.fsdecode(run(folder, "ls-files", "--stage", "-z")).split("\0")
    rows = (row.split("\t", 1) for row in listed if row)
    return {path: TreeEntry(*facts.split()[:2]) for facts, path in rows}


def blob_reader(folder: Path) -> Callable[[str], bytes]:
    """Makes a reader of git objects. It uses one git process, which ends when the reader is dropped."""
    command = _git(folder)

    def read(name: str) -> bytes:
        try:
            return command.get_object_data(name)[3]
        except ValueError:
            cause = f"this clone lacks the git object {name}"
            raise InputError.of("not-fetched", cause, "Run `git fetch --refetch origin`.") from None

    return read


def merge_lines(base: Path, ours: Path, theirs: Path) -> bool:
    """Merges one file as git would, over `ours`. Returns False where that leaves conflict markers."""
    labels = ("-L", "ours", "-L", "base", "-L", "theirs")
    return ask(Path(), "merge-file", *labels, "--", str(ours), str(base), str(theirs)) is not None
