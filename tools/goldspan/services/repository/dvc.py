"""DVC, run as a program."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.services.repository import git

CORPUS_POINTER = "corpus.dvc"
_LOCAL_CONFIG = ".dvc/config.local"
# Not `dvc` by name: tool installers leave it off PATH. -P keeps a `dvc.py` in the repository from running.
_DVC = (sys.executable, "-P", "-m", "dvc")


def _environment() -> dict[str, str]:
    # Stages call `python`, which must be the one that has goldspan.
    folders = (str(Path(sys.executable).parent), sysconfig.get_path("scripts"), os.environ.get("PATH", ""))
    return {**os.environ, "PATH": os.pathsep.join(folders), "DVC_NO_ANALYTICS": "1", "PYTHONUTF8": "1"}


def run(root: Path, arguments: Sequence[str]) -> int:
    """Runs DVC with its output going to the terminal, and returns its exit code."""
    return subprocess.run([*_DVC, *arguments], cwd=root, env=_environment(), check=False).returncode


def ask(root: Path, *arguments: str, remedy: str = "Fix that, and run this again.") -> str:
    """Runs DVC and returns what it prints. Where it fails, DVC's own words are the error."""
    done = subprocess.run([*_DVC, *arguments], cwd=root, env=_environment(), capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise InputError.of("dvc", f"`dvc {' '.join(arguments)}` failed: {said}", remedy)
    return os.fsdecode(done.stdout)


def refuse_committed_local_config(root: Path, code: str) -> None:
    """Raises if the clone's own settings are committed. DVC lays them over those of any revision."""
    if git.ask(root, "ls-files", "--", _LOCAL_CONFIG):
        remedy = "Take it out of git: it is each clone's own."
        raise InputError.of(code, "is committed, so DVC is not asked", remedy, file=_LOCAL_CONFIG)
