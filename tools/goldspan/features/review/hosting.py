"""`review server` and `review setup`: a server on this machine, and the roster's accounts on any server."""

import os
from collections.abc import Iterator
from pathlib import Path

from goldspan.core.model.errors import InputError
from goldspan.features.review.argilla.accounts import add_accounts
from goldspan.features.review.argilla.server import ArgillaServer
from goldspan.features.review.backend import Login
from goldspan.features.review.label_studio.accounts import sign_up
from goldspan.features.review.label_studio.server import LabelStudioServer
from goldspan.features.review.local_server import LocalServer
from goldspan.features.review.platforms import PLATFORMS
from goldspan.features.review.settings import ReviewSettings
from goldspan.services.repository.project import Project, repository_root

_SERVERS: dict[str, type[LocalServer]] = {"argilla": ArgillaServer, "label-studio": LabelStudioServer}
_HIGHEST_PORT = 65535


def settings_here() -> ReviewSettings:
    """The repository's settings. A server can be started outside any, with the defaults."""
    return Project.open().settings(ReviewSettings) if repository_root(Path.cwd()) else ReviewSettings()


def local_server(platform: str, home: Path | None = None, port: int | None = None) -> LocalServer:
    """The platform's server on this machine. What is not given comes from the environment, or by default."""
    kind, prefix = _SERVERS[platform], f"GOLDSPAN_{platform.upper().replace('-', '_')}"
    home = Path(home or os.environ.get(f"{prefix}_HOME") or kind.default_home()).resolve()
    number = str(port or os.environ.get(f"{prefix}_PORT") or kind.default_port).strip()
    if not (number.isdecimal() and 0 < int(number) <= _HIGHEST_PORT):
        raise InputError.of("usage", f"{prefix}_PORT is no port", f"Give a number up to {_HIGHEST_PORT}.")
    return kind(home / "programs", home / "data", int(number))


def set_up(settings: ReviewSettings) -> Iterator[Login]:
    """Makes the workspace and the roster's accounts on the chosen platform.

    Yields each account at once, so that a later failure loses no password.
    """
    PLATFORMS[settings.backend].require_variables()
    wanted = [Login.new(user) for user in settings.server_accounts.values() if user]
    return add_accounts(settings.workspace, wanted) if settings.backend == "argilla" else sign_up(wanted)
