"""`repro`: DVC's own, with the checks that must come before it."""

from collections.abc import Sequence

from goldspan.features.sections import require_sound_settings
from goldspan.services.engine import engine_version
from goldspan.services.repository import dvc
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus

ENGINE_FILE = "stages/engine-version.txt"


def engine_line() -> str:
    """Returns what the engine file holds for the goldspan that is running."""
    return f"goldspan {engine_version()}\n"


def repro(project: Project, arguments: Sequence[str] = ()) -> bool:
    """Whether the pipeline succeeded. DVC writes to the terminal itself."""
    require_sound_settings(project)
    # DVC would take a half-pulled corpus for an edit, and rewrite corpus.dvc to match.
    if "--pull" not in arguments:
        require_whole_corpus(project)
    # Every stage depends on this file, since DVC does not notice that a library was upgraded.
    if (project.files.read(ENGINE_FILE) or b"").split() != engine_line().encode().split():
        write_atomically(project.tree.locate(ENGINE_FILE), engine_line())
    return dvc.run(project.root, ["repro", *arguments]) == 0
