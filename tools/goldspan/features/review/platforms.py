"""The labelling platforms that `review.backend` chooses from."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from goldspan.features.review.backend import Backend, BackendError, ServerRecord
from goldspan.features.review.settings import ReviewSettings


class Platform(NamedTuple):
    """A platform, and the way to its server."""

    name: str
    title: str
    variables: tuple[str, ...]
    """The environment variables that it needs."""
    backend: Callable[[ReviewSettings], Backend]

    @property
    def unset(self) -> list[str]:
        """The variables that are missing or blank."""
        return [name for name in self.variables if not os.environ.get(name, "").strip()]

    def require_variables(self) -> None:
        """Raises unless the environment names a server."""
        if self.unset:
            cause = f"{self.title} needs {' and '.join(self.unset)} in the environment"
            remedy = "Set the server's address and your API key, or use `goldspan review start`."
            raise BackendError.of(f"no-{self.name}", cause, remedy)

    def connect(self, settings: ReviewSettings) -> closing[Backend]:
        """Opens the workspace on the server that the environment names."""
        self.require_variables()
        return closing(self.backend(settings))

    def records(self, backend: Backend) -> list[ServerRecord]:
        """Fetches the records and names their platform. Argilla has no name, as in the first release."""
        name = None if self.name == "argilla" else self.name
        return [replace(record, platform=name) for record in backend.records()]


class FormerRecords(NamedTuple):
    """What is on the platforms that `review.backend` does not choose."""

    records: list[ServerRecord]
    unreached: list[str]
    """Why each server that could not be read could not."""


def former_records(settings: ReviewSettings) -> FormerRecords:
    """Reads every other platform that the environment still names, so that a switch loses no answer."""
    found = FormerRecords([], [])
    for platform in (one for one in PLATFORMS.values() if one.name != settings.backend and not one.unset):
        try:
            with platform.connect(settings) as backend:
                found.records.extend(platform.records(backend))
        except BackendError as error:
            remedy = (
                f"Answers given there are not counted. Unset {platform.variables[0]} once all are pulled."
            )
            found.unreached.append(f"{error.findings[0].message}. {remedy}")
    return found


def _argilla(settings: ReviewSettings) -> Backend:
    from goldspan.features.review.argilla.workspace import Workspace

    return Workspace.open(settings.workspace)


def _label_studio(settings: ReviewSettings) -> Backend:
    from goldspan.features.review.label_studio.projects import LabelStudioProjects

    return LabelStudioProjects(settings.workspace)


PLATFORMS = {
    platform.name: platform
    for platform in [
        Platform("argilla", "Argilla", ("ARGILLA_API_URL", "ARGILLA_API_KEY"), _argilla),
        Platform("label-studio", "Label Studio", ("LABEL_STUDIO_URL", "LABEL_STUDIO_API_KEY"), _label_studio),
    ]
}
