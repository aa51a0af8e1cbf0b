"""`corpus update`: take the newest documents from their source."""

from contextlib import suppress
from dataclasses import dataclass

from goldspan.core.model.errors import InputError
from goldspan.core.model.release import CorpusSource
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.core.text.messages import first_few
from goldspan.services.repository import dvc, git
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import edited_documents
from goldspan.services.repository.sources import corpus_sources


@dataclass(frozen=True)
class SourceUpdate:
    """One source before and after an update."""

    old: CorpusSource
    new: CorpusSource


def update(
    project: Project, revision: str | None = None, *, force: bool = False, push: bool = False
) -> list[SourceUpdate]:
    """Moves every source to its newest revision, or the one git repository to `revision`."""
    before = corpus_sources(project.tree)
    if not before:
        remedy = "Connect one with `goldspan init --corpus SOURCE`, or edit the documents in corpus/."
        raise InputError.of("no-source", "comes from no source", remedy, file="corpus")
    if revision and [one.kind for one in before] not in (["git"], ["submodule"]):
        raise InputError.of("usage", "the corpus is not one git repository", "Leave out --rev.")
    for source in (one for one in before if one.revision and not force):
        if edited := edited_documents(project, source):
            cause = f"differs from its revision in the source: {first_few(edited)}"
            remedy = (
                "After `git pull`, run `goldspan corpus pull` first. Make edits in the source: "
                "--force updates all the same, and they are lost."
            )
            raise InputError.of("source-edited", cause, remedy, file=source.path)
    for source in before:
        if source.kind == "submodule":
            _update_submodule(project, source.path, revision)
        else:
            _update_import(project, f"{source.path}.dvc", revision)
        if push and source.kind == "folder":
            remedy = "The documents are updated. To store them, set up a DVC remote and run `dvc push`."
            dvc.ask(project.root, "push", "--", f"{source.path}.dvc", remedy=remedy)
    return [SourceUpdate(*pair) for pair in zip(before, corpus_sources(project.tree), strict=True)]


def _update_submodule(project: Project, path: str, revision: str | None) -> None:
    git.run(project.root, "submodule", "update", "--init", "--checkout", "--force", "--remote", "--", path)
    if revision:
        folder = project.root / path
        commit = git.commit_of(folder, f"origin/{revision}") or git.require_commit(folder, revision)
        git.run(folder, "checkout", "--quiet", "--detach", commit)


def _update_import(project: Project, pointer: str, revision: str | None) -> None:
    old = project.tree.read(pointer) or b""
    remedy = "Check that you can read the source, and that it still has the folder. Then run this again."
    try:
        dvc.ask(
            project.root, "update", *([f"--rev={revision}"] if revision else []), "--", pointer, remedy=remedy
        )
    except InputError:
        with suppress(InputError):  # DVC removes the documents before it downloads the new ones.
            if not (project.root / pointer.removesuffix(".dvc")).exists():
                dvc.ask(project.root, "checkout", "--", pointer)
        raise
    outputs = (
        parse_yaml_mapping(one, pointer).get("outs") for one in (old, project.tree.read(pointer) or b"")
    )
    # A commit elsewhere in the source is not worth a pull request.
    if not revision and next(outputs) == next(outputs):
        write_atomically(project.tree.locate(pointer), old)
