"""Every test here that takes `site` runs in memory and, as a slow test, on each real server."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from goldspan.features.review.backend import BackendError
from goldspan.features.review.hosting import local_server
from goldspan.features.review.local_server import free_ports
from tests.features.review.backends.argilla_site import ArgillaSite
from tests.features.review.backends.label_studio_site import LabelStudioSite
from tests.features.review.backends.memory import MemorySite
from tests.features.review.backends.site import unavailable
from tests.features.review.team import furnish

# Each has a fixture `<name>_site`.
SERVERS = [
    pytest.param(name, marks=[pytest.mark.slow, pytest.mark.xdist_group(name)])
    for name in ["argilla", "label_studio"]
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


@pytest.fixture
def label_studio_site(studio, monkeypatch):
    with closing(LabelStudioSite(studio, monkeypatch)) as made:
        yield made


@pytest.fixture(scope="session")
def server():
    yield from _running("argilla")


@pytest.fixture(scope="session")
def studio():
    yield from _running("label-studio")


def _running(platform):
    """A server with the programs of `review server`, and data and a port of its own."""
    usual = local_server(platform)
    try:
        usual.install()
    except (BackendError, OSError) as error:
        unavailable(f"{usual.api.title} cannot be installed here: {error}")
    # Not under pytest's folder, which is closed to the user that OpenSearch runs as.
    data = Path(tempfile.mkdtemp(prefix=f"goldspan-{platform}-"))
    running = type(usual)(usual.programs, data, *free_ports(1))
    running.start()
    yield running
    running.stop()
    shutil.rmtree(data)
