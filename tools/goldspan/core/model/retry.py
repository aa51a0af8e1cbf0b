"""Trying a request again, and giving up on a server that keeps failing."""

import random
import re
from collections.abc import Iterator
from threading import Event

FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 60
# Rate limits are counted by the minute, and three such waits outlast one.
_RATE_LIMIT_FACTOR = 24


class Attempts:
    """The tries of one request. Loop over it, and leave the loop when the request is settled."""

    def __init__(self, retries: int, stop: Event | None = None) -> None:
        self._retries, self._stop = retries, stop or Event()
        self._number, self._wait = 0, 0.0

    def __iter__(self) -> Iterator[int]:
        while self._number <= self._retries and not self._stop.wait(min(self._wait, _LONGEST_WAIT_SECONDS)):
            self._wait = 0
            yield self._number
            self._number += 1

    def back_off(self, retry_after: str = "", *, rate_limited: bool = False) -> None:
        """Delays the next try by the seconds in a Retry-After header, or else by a time that doubles."""
        first = FIRST_WAIT_SECONDS * (_RATE_LIMIT_FACTOR if rate_limited else 1)
        doubled = first * 2**self._number * random.uniform(0.75, 1)
        self._wait = float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else doubled


class FailureStreak:
    """Counts failures in a row. At `limit` the server is taken to be down, and `stop` is set."""

    def __init__(self, limit: int) -> None:
        self._limit, self._length = limit, 0
        self.stop = Event()

    def record(self, *, failed: bool) -> None:
        """Counts one outcome. Threads must take turns."""
        self._length = self._length + 1 if failed else 0
        if self._length >= self._limit:
            self.stop.set()
