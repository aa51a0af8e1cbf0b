import os
import sys

import pytest

from goldspan.services.terminal import waiting
from goldspan.services.terminal.console import say

pty = pytest.importorskip("pty")


def test_a_silent_command_counts_the_seconds_and_clears_the_line_before_it_speaks(monkeypatch):
    screen, terminal = pty.openpty()
    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0)
    with os.fdopen(terminal, "w", buffering=1) as stream, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        with waiting.counting_seconds():
            seen = shown.read(100)
            say("Done.", err=True)
        while b"Done." not in seen:
            seen += shown.read(100)
    *counts, cleared, said = seen.rstrip().split(b"\r")
    assert counts[1].startswith(b"Working, ") and cleared.isspace() and said == b"Done."


def test_a_log_gets_no_such_line(monkeypatch, capfd):
    monkeypatch.setattr(waiting, "_QUIET_SECONDS", 0)
    with waiting.counting_seconds():
        os.write(2, b"own")
    assert capfd.readouterr().err == "own"
