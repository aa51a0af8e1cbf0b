"""`corpus pull`: fetch what `check` reads and a plain clone lacks, from DVC, submodules and Git LFS."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.features.check import Policy
from goldspan.features.source.addresses import DVC_CONFIG, KnownAddresses
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.repository.sources import imported, overlaps, real_places, submodules

_DVC_REMEDY = (
    "Check that you can read the remote or the source. Documents from `dvc add`, a folder or a bucket need "
    "a DVC remote, and `dvc push` where they were added. Files that you edited here must be moved away."
)


def pull(project: Project, base: str | None = None, *, trust_first: bool = False) -> list[str]:
    """Fetches the documents, chunks and training files, and returns the names of what it pulled.

    With `base`, it also fetches what that revision's side needs, and only from addresses that the base names.
    """
    root, tree = project.root, project.tree
    tip = git.require_commit(root, base) if base else None
    commits = list(dict.fromkeys([tip, git.fork_point(root, tip)])) if tip else []
    known = KnownAddresses(tree, tip, trust_first) if tip else None
    needed = ["corpus", "chunks", *Policy(project).check.leakage.training_files]
    tracked = git.tracked(root)
    places, modules = real_places(tree, needed, tracked), submodules(tree, needed)
    found = {*tracked, *(f"{top}.dvc" for top in needed)}
    names = sorted(name for name in found if name.endswith(".dvc") and overlaps(name[: -len(".dvc")], places))
    pointers = [name for name in names if (root / name).is_file()]
    if known:
        known.require(pointers, modules)
    for path in modules:
        _pull_submodule(root, path, commits)
    in_lfs = _pull_lfs(root, [git.prefix(root) + place for place in places], commits)
    if pointers:
        with _dvc_settings(tree, known.dvc_config() if known else None):
            _pull_from_dvc(tree, pointers)
    return [*modules, *(["Git LFS files"] if in_lfs else []), *pointers]


def _pull_from_dvc(tree: WorkingFiles, pointers: Sequence[str]) -> None:
    try:
        dvc.ask(tree.root, "pull", "--", *pointers, remedy=_DVC_REMEDY)
    except InputError:
        # Of a repository that it cannot read, DVC says only that files are missing from its cache.
        for name in pointers:
            source = imported(tree.read(name) or b"", name)
            if source and source.kind == "git" and git.ask(tree.root, "ls-remote", "--", source.url) is None:
                remedy = "Check the address, and that git has a login for it. In CI, set CORPUS_READ_TOKEN."
                raise InputError.of(
                    "not-fetched", f"git cannot read {source.url}", remedy, file=name
                ) from None
        raise


def _pull_submodule(root: Path, path: str, commits: Sequence[str]) -> None:
    git.run(root, "submodule", "update", "--init", "--checkout", "--", path)
    entries = (git.tree(root, commit).get(path) for commit in commits)
    earlier = [entry.name for entry in entries if entry and entry.mode == git.SUBMODULE]
    for commit in (one for one in earlier if git.commit_of(root / path, one) is None):
        git.run(root / path, "fetch", "--quiet", "origin", commit)
    _pull_lfs(root / path, ["*"], earlier)


def _pull_lfs(root: Path, places: Sequence[str], commits: Sequence[str]) -> bool:
    """`places` start at the top of the work tree. Returns whether Git LFS is in use."""
    attributes = ("--", ":(top,glob)**/.gitattributes")
    if (
        git.ask(root, "--no-literal-pathspecs", "grep", "-q", "filter=lfs", "HEAD", *commits, *attributes)
        is None
    ):
        return False
    if git.ask(root, "lfs", "version") is None:
        remedy = "Install it, and run this again."
        raise InputError.of("no-lfs", "files are kept in Git LFS, which is not installed", remedy)
    only = f"--include={','.join(places)}"
    if git.ask(root, "config", "filter.lfs.clean") is None:
        git.run(root, "lfs", "install", "--local", "--skip-repo")
    git.run(root, "lfs", "pull", only)
    if commits:
        git.run(root, "lfs", "fetch", only, "origin", *commits)
    return True


@contextmanager
def _dvc_settings(tree: WorkingFiles, config: bytes | None) -> Iterator[None]:
    """Puts other settings in place for a while, since DVC takes none from another revision."""
    own = tree.read(DVC_CONFIG) or b""
    if config is None or config == own:
        yield
        return
    write_atomically(tree.locate(DVC_CONFIG), config)
    try:
        yield
    finally:
        write_atomically(tree.locate(DVC_CONFIG), own)
