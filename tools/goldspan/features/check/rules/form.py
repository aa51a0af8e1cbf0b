"""Whether a file is as `fmt` writes it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding
from goldspan.core.model.record import json_line
from goldspan.features.check.rules.problem import Problem

_FMT = "Run `goldspan fmt`."


def unformatted_line(entry: Entry, line: str) -> Iterator[Problem]:
    """Reports a line that is not in canonical form."""
    if json_line(entry.item.stored()) != f"{line}\n":
        yield Problem(
            entry.finding("unformatted", "the line is not formatted as `fmt` writes it", _FMT), line
        )


def unformatted_file(path: str, content: bytes, entries: Sequence[Entry]) -> Iterator[Problem]:
    """Reports faults of order, line ends and encoding marks. `entries` are the file's own, by line."""
    for before, entry in pairwise(entries):
        if entry.item.id < before.item.id:
            cause = f"is not sorted by id: `{before.item.id}` comes before it"
            yield Problem(entry.finding("unformatted", cause, _FMT), "order")
    ragged = b"\n" + content
    places = {
        "starts with a byte-order mark": 0 if content.startswith(b"\xef\xbb\xbf") else -1,
        "has CR line ends": content.find(b"\r"),
        "has an empty line": ragged.find(b"\n\n"),
        "lacks its final line end": -1 if ragged.endswith(b"\n") else len(content),
    }
    for cause, offset in places.items():
        if offset >= 0:
            line = content.count(b"\n", 0, offset) + 1
            yield Problem(Finding("unformatted", f"the file {cause}", _FMT, path, line), (path, cause))
