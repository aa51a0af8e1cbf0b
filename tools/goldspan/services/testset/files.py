"""The files under `testsets/`."""

import re
from collections.abc import Iterable, Iterator

from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import Finding, InputError, raise_if_any
from goldspan.core.model.item import SPLITS, Item, Split
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.record import R, did_you_mean, json_line
from goldspan.core.text.names import is_portable_name
from goldspan.services.repository.project import Project

DEFAULT_TESTSET = "main"


class Testset:
    """A testset in memory. `Edit.save` writes the splits that were changed."""

    __test__ = False  # Not a pytest class, despite its name.

    def __init__(self, name: str, entries: Iterable[Entry]) -> None:
        self.name = name
        self.entries = {entry.item.id: entry for entry in entries}
        self.changed: set[Split] = set()

    def __iter__(self) -> Iterator[Entry]:
        return iter(list(self.entries.values()))

    def entry(self, item_id: str) -> Entry:
        """Returns the entry that has this id, or raises an error that suggests a near one."""
        if item_id not in self.entries:
            remedy = f"{did_you_mean(item_id, list(self.entries))}`goldspan list` shows the ids."
            raise InputError.of("unknown-item", f"no item has the id `{item_id}`", remedy)
        return self.entries[item_id]

    def put(self, item: Item, split: Split | None = None) -> None:
        """Adds or replaces an item. Without `split` it stays where it is, and a new one goes to the inbox."""
        old = self.entries.get(item.id)
        split = split or (old.split if old else "inbox")
        self.entries[item.id] = Entry(
            item, self.name, split, old.line if old and old.split == split else None
        )
        self.changed |= {split, old.split if old else split}

    def changed_files(self) -> dict[str, str]:
        """Returns the new text of each changed split, by its path."""
        return {
            split_path(self.name, split): canonical(entry.item for entry in self if entry.split == split)
            for split in SPLITS
            if split in self.changed
        }


def canonical(items: Iterable[Item]) -> str:
    """Returns the text of a split's file: the items sorted by id, one to a line."""
    return "".join(json_line(item.stored()) for item in sorted(items, key=lambda item: item.id))


def testset_names(project: Project) -> list[str]:
    """Lists the repository's testsets, sorted."""
    paths = (path.split("/") for path in project.files.under("testsets"))
    return sorted({path[0] for path in paths if len(path) > 1 and not path[0].startswith(".")})


def testset_file(name: str, file: str) -> str:
    """Returns the path of one of a testset's files, such as `reviews.jsonl`."""
    if not is_portable_name(name) or name.startswith("."):
        remedy = "Use a plain folder name, such as `main` or `claims-zh`."
        raise InputError.of("bad-name", f"`{name}` cannot be a testset's name", remedy)
    return f"testsets/{name}/{file}"


def read_entries(project: Project, name: str) -> tuple[list[Entry], list[Finding]]:
    """Reads every sound item, and gives a finding for every faulty line and repeated id."""
    entries: dict[str, Entry] = {}
    findings = list(_misnamed(project, name))
    for split in SPLITS:
        path = testset_file(name, f"{split}.jsonl")
        records, faults = parse_records(Item, project.files.read(path) or b"", path)
        findings += faults
        for line, item in records:
            entry = Entry(item, name, split, line)
            if (first := entries.setdefault(item.id, entry)) is not entry:
                cause = f"the id also appears at {first.file}:{first.line}"
                findings.append(entry.finding("duplicate-id", cause, "Delete one of the two, or rename it."))
    return list(entries.values()), findings


def _misnamed(project: Project, name: str) -> Iterator[Finding]:
    """`Dev.jsonl` or `dev.json` is meant as a split, and its items would otherwise go unseen."""
    for file in project.files.under(testset_file(name, "").removesuffix("/")):
        meant = re.fullmatch(rf"({'|'.join(SPLITS)})\.(jsonl?|jsonl\.txt)", file.lower())
        if meant and file != (proper := f"{meant[1]}.jsonl"):
            yield Finding("schema", "is not read", f"Move its items to {proper}.", testset_file(name, file))


def load_testset(project: Project, name: str = DEFAULT_TESTSET, *, create: bool = False) -> Testset:
    """Loads a testset, and raises on any fault. With `create`, an unknown name gives an empty one."""
    entries, findings = read_entries(project, name)
    raise_if_any(findings)
    if not (entries or create or name == DEFAULT_TESTSET or name in (names := testset_names(project))):
        raise InputError.of("unknown-testset", f"no testset is named `{name}`", f"Known: {', '.join(names)}.")
    return Testset(name, entries)


def load_testsets(project: Project) -> list[Testset]:
    """Loads every testset, and raises with the faults of all at once."""
    read = {name: read_entries(project, name) for name in testset_names(project) or [DEFAULT_TESTSET]}
    raise_if_any([finding for _, faults in read.values() for finding in faults])
    return [Testset(name, entries) for name, (entries, _) in read.items()]


def load_records(project: Project, path: str, model: type[R]) -> list[R]:
    """Loads the rows of any other JSONL file of the repository. An absent file has none."""
    records, findings = parse_records(model, project.files.read(path) or b"", path)
    raise_if_any(findings)
    return [record for _, record in records]
