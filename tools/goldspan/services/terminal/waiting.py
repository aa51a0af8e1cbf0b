"""A line that counts the seconds while a command has nothing else to show."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_QUIET_SECONDS = 1.5
_TICK_SECONDS = 0.5
_WIDTH = 24
_stops: list[Callable[[], None]] = []


@contextmanager
def counting_seconds() -> Iterator[None]:
    """Shows the line on a terminal, until the work ends or `stop_counting` is called."""
    if sys.stderr.isatty():
        ended = threading.Event()
        counter = threading.Thread(target=_count, args=(sys.stderr.fileno(), ended), daemon=True)
        counter.start()
        _stops.extend([counter.join, ended.set])
    try:
        yield
    finally:
        stop_counting()


def stop_counting() -> None:
    """Takes the line away for good, so that something else can be shown."""
    while _stops:
        _stops.pop()()


def _count(terminal: int, ended: threading.Event) -> None:
    start = time.monotonic()
    if ended.wait(_QUIET_SECONDS):
        return
    # Not through `sys.stderr`: a worker that was forked while this thread held its lock would never end.
    with suppress(OSError):
        while not ended.is_set():
            os.write(terminal, f"\rWorking, {time.monotonic() - start:.0f} s".ljust(_WIDTH).encode())
            ended.wait(_TICK_SECONDS)
        os.write(terminal, b"\r" + b" " * _WIDTH + b"\r")
