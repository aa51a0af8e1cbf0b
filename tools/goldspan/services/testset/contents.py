"""A testset as one revision has it: sound items, faulty lines and the lines themselves."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import SPLITS, Item, Split
from goldspan.core.model.jsonl import decode, parse_records
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import read_entries, testset_file


@dataclass(frozen=True)
class TestsetContents:
    """One revision's testset, read as it is needed and without raising on faulty lines."""

    project: Project
    name: str
    like: "TestsetContents | None" = None
    """Lines that this other testset has too are not parsed again, and give the very same `Item`."""

    @cached_property
    def contents(self) -> dict[Split, bytes]:
        """The bytes of each split's file."""
        return {s: self.project.files.read(testset_file(self.name, f"{s}.jsonl")) or b"" for s in SPLITS}

    @cached_property
    def lines(self) -> dict[Split, list[str]]:
        """The lines of each split's file. A file that cannot be decoded has none."""
        lines: dict[Split, list[str]] = {split: [] for split in SPLITS}
        for split, content in self.contents.items():
            with suppress(InputError):  # It is among the faults.
                lines[split] = decode(content, split).split("\n")
        return lines

    def line_of(self, entry: Entry) -> str:
        """Returns the line that an entry was read from."""
        return self.lines[entry.split][(entry.line or 1) - 1]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The sound items, by id."""
        if self.like is None:
            return {entry.item.id: entry for entry in self._read[0]}
        known = {self.like.line_of(entry): entry.item for entry in self.like.entries.values()}
        entries: dict[str, Entry] = {}
        for split in SPLITS:
            for line, item in _items(self.lines[split], known):
                entries.setdefault(item.id, Entry(item, self.name, split, line))
        return entries

    @property
    def faults(self) -> list[Finding]:
        """A finding for every faulty line and repeated id."""
        return self._read[1]

    @cached_property
    def _read(self) -> tuple[list[Entry], list[Finding]]:
        return read_entries(self.project, self.name)


def _items(lines: list[str], known: Mapping[str, Item]) -> list[tuple[int, Item]]:
    others, _ = parse_records(Item, "\n".join("" if line in known else line for line in lines).encode(), "")
    shared = [(number, known[line]) for number, line in enumerate(lines, 1) if line in known]
    return sorted(shared + others, key=lambda pair: pair[0])
