"""A real Argilla, started once for these tests. Each test has a workspace of its own."""

import os
import shutil
import tempfile
import uuid
from pathlib import Path

import pytest

from scripts import argilla_server
from tests.features.review.argilla.site import Site, unavailable
from tests.features.review.team import furnish


@pytest.fixture(scope="session")
def server():
    if os.name != "posix":
        unavailable("the local Argilla server needs Linux or macOS")
    programs, _ = argilla_server.default_folders()
    try:
        argilla_server.install(programs)
    except argilla_server.ServerError as error:
        unavailable(f"Argilla cannot be installed here: {error}")
    # Not under pytest's folder, which is closed to the user that OpenSearch runs as.
    data = Path(tempfile.mkdtemp(prefix="goldspan-argilla-"))
    data.chmod(0o755)
    running = argilla_server.Server(programs, data, *argilla_server.free_ports(1))
    running.logins = running.start()
    yield running
    running.stop()
    shutil.rmtree(data)


@pytest.fixture
def site(server, monkeypatch):
    made = Site(server, f"test-{uuid.uuid4().hex[:8]}")
    monkeypatch.setenv("ARGILLA_API_URL", server.url)
    monkeypatch.setenv("ARGILLA_API_KEY", server.logins["owner"]["api_key"])
    yield made
    made.close()


@pytest.fixture
def team(repo, site):
    repo.configure(review={"workspace": site.workspace})
    return furnish(repo)
