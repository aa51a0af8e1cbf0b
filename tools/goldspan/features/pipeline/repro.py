"""`repro`: DVC's own, with the checks that must come before it."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from goldspan.core.model.errors import raise_if_any, warn_user
from goldspan.features.sections import bare_dates, require_sound_settings
from goldspan.services.repository import dvc
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.repository.templates import ENGINE_FILE, engine_line


def repro(project: Project, arguments: Sequence[str] = ()) -> bool:
    """Whether the pipeline succeeded. DVC writes to the terminal itself."""
    require_sound_settings(project)
    raise_if_any(bare_dates(project))
    # DVC would take a half-pulled corpus for an edit, and rewrite corpus.dvc to match.
    if "--pull" not in arguments:
        require_whole_corpus(project)
    # Every stage depends on this file, since DVC does not notice that a library was upgraded.
    line = engine_line(project.format_version)
    if (project.files.read(ENGINE_FILE) or b"").split() != line.encode().split():
        write_atomically(project.tree.locate(ENGINE_FILE), line)
    if link := _linked_folder(project):
        cause = "is a link to a folder, whose changes DVC does not see, so every stage runs again"
        warn_user("linked-folder", cause, "Put the folder itself there to spare that.", file=link)
        arguments = ["--force", *arguments]
    return dvc.run(project.root, ["repro", *arguments]) == 0


def _linked_folder(project: Project) -> str | None:
    files = (PurePosixPath(top, name) for top in ("corpus", "chunks") for name in project.tree.under(top))
    below = {str(folder) for file in files for folder in file.parents[:-2]}
    return min((folder for folder in below if (project.root / folder).is_symlink()), default=None)
