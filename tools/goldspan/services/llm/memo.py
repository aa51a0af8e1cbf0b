"""What models have computed, kept in a file so that an interrupted command does not pay for it twice."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from goldspan.core.model.errors import InputError


class Memo:
    """Stored values by key. Threads may share one if they take turns."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value BLOB NOT NULL)")

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Returns the stored values of those keys that have one."""
        query = "SELECT key, value FROM memo WHERE key = ?"
        return dict(row for key in keys for row in self._database.execute(query, (key,)))

    def put(self, values: Mapping[str, bytes]) -> None:
        """Stores the values in one transaction."""
        with self._database:
            self._database.executemany("REPLACE INTO memo VALUES (?, ?)", values.items())


@contextmanager
def open_memo(path: Path) -> Iterator[Memo]:
    """Opens the file, creating it if need be. A damaged one is an InputError."""
    try:
        with closing(sqlite3.connect(path, timeout=60, check_same_thread=False)) as database:
            yield Memo(database)
    except sqlite3.DatabaseError as error:
        remedy = "If the disk has room, the file is damaged: delete it."
        raise InputError.of("bad-cache", f"cannot be used: {error}", remedy, file=path) from None
