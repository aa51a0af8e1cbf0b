"""The labelling platforms that `review.backend` chooses from."""

import os
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from goldspan.features.review.backend import Backend, BackendError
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

    def connect(self, settings: ReviewSettings) -> closing[Backend]:
        """Opens the workspace on the server that the environment names."""
        if self.unset:
            cause = f"{self.title} needs {' and '.join(self.unset)} in the environment"
            remedy = "Set the server's address and your API key, or use `goldspan review start`."
            raise BackendError.of(f"no-{self.name}", cause, remedy)
        return closing(self.backend(settings))


def _argilla(settings: ReviewSettings) -> Backend:
    from goldspan.features.review.argilla.workspace import Workspace

    return Workspace.open(settings.workspace)


PLATFORMS = {
    platform.name: platform
    for platform in [Platform("argilla", "Argilla", ("ARGILLA_API_URL", "ARGILLA_API_KEY"), _argilla)]
}
