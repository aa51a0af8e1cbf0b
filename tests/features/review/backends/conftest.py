"""Every test here that takes `site` runs in memory and, as a slow test, on each real server."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from scripts import argilla_server
from tests.features.review.backends.argilla_site import ArgillaSite
from tests.features.review.backends.memory import MemorySite
from tests.features.review.backends.site import unavailable
from tests.features.review.team import furnish

# Each has a fixture `<name>_site`.
SERVERS = [
    pytest.param(name, marks=[pytest.mark.slow, pytest.mark.xdist_group(name)]) for name in ["argilla"]
]


@pytest.fixture(params=["memory", *SERVERS])
def site(request):
    return request.getfixturevalue(f"{request.param}_site")


@pytest.fixture(params=SERVERS)
def real_site(request):
    return request.getfixturevalue(f"{request.param}_site")


@pytest.fixture
def team(repo, site):
    repo.configure(review=site.settings)
    return furnish(repo)


@pytest.fixture
def memory_site(monkeypatch):
    return MemorySite(monkeypatch)


@pytest.fixture
def argilla_site(server, monkeypatch):
    with closing(ArgillaSite(server, monkeypatch)) as made:
        yield made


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
