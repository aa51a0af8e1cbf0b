"""Starting and stopping a local server's processes, with a small program in place of a platform."""

import os
import sys

import pytest

from goldspan.features.review import local_server
from goldspan.features.review.backend import BackendError
from goldspan.features.review.label_studio.api import LabelStudioApi
from goldspan.features.review.local_server import LocalServer, free_ports

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs Linux or macOS")]
SERVE = """
import http.server as h, sys
h.HTTPServer(("127.0.0.1", int(sys.argv[1])), h.SimpleHTTPRequestHandler).serve_forever()
"""
STUBBORN = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)" + SERVE


class SmallServer(LocalServer):
    api, packages, processes = LabelStudioApi, (), ("small",)
    program = SERVE

    def _install(self, log):
        self.programs.mkdir()
        (self.programs / "small.py").write_text(self.program)

    def _start(self, workspace):
        self._launch("small", [sys.executable, self.programs / "small.py", str(self.port)])
        self._await("small", self.url)


@pytest.fixture
def server(tmp_path):
    server = SmallServer(tmp_path / "programs", tmp_path / "data", *free_ports(1))
    yield server
    server.stop()


@pytest.mark.parametrize("program", [SERVE, STUBBORN], ids=["willing", "stubborn"])
def test_stop_ends_the_process(server, program, monkeypatch):
    monkeypatch.setattr(local_server, "_STOP_SECONDS", 0.5)
    server.program = program
    server.start()
    pid = int((server.data / "small.pid").read_text())
    assert server.stop()
    assert os.WIFSIGNALED(os.waitpid(pid, 0)[1])
    assert not server.stop()


def test_a_program_that_ends_at_once_is_not_waited_for(server):
    server.program = ""
    with pytest.raises(BackendError, match="did not start"):
        server.start()
