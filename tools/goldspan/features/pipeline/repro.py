"""`repro`: DVC's own, with the checks that must come before it."""

from collections.abc import Sequence

from goldspan.core.model.errors import raise_if_any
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
    return dvc.run(project.root, ["repro", *arguments]) == 0
