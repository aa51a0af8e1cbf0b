"""The one way in which commands change tracked files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from goldspan.core.model.entry import split_path
from goldspan.core.model.errors import warn_user
from goldspan.core.model.item import Item
from goldspan.core.model.jsonl import parse_records
from goldspan.core.model.record import Record, json_line
from goldspan.core.model.release import enforced
from goldspan.core.text.messages import first_few
from goldspan.services.repository import journal
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import Testset, read_entries, testset_names
from goldspan.services.testset.releases import read_releases


class Edit:
    """The new contents of tracked files, which `editing` writes together."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.changed: list[str] = []
        """Once the block has ended, the files that differ from before."""

    def write(self, path: str, content: str | bytes) -> None:
        """Sets a file's new content."""
        self.contents[path] = content.encode() if isinstance(content, str) else content

    def write_records(self, path: str, records: Iterable[Record]) -> None:
        """Sets a JSONL file's new content, one record to a line."""
        self.write(path, "".join(json_line(record.stored()) for record in records))

    def save(self, testset: Testset) -> None:
        """Sets the new content of each split that was changed in the testset."""
        for path, content in testset.changed_files().items():
            self.write(path, content)


@contextmanager
def editing(project: Project) -> Iterator[Edit]:
    """Locks the repository, and writes all that the block set at its end, or nothing.

    Read what you change inside the block, where no other command can write. Keep slow work outside it.
    """
    edit = Edit()
    with journal.locked(project.tree):
        yield edit
        holdouts = {name: split_path(name, "holdout") for name in testset_names(project)}
        before = {name: project.tree.read(path) for name, path in holdouts.items() if path in edit.contents}
        edit.changed = journal.commit(project.tree, edit.contents)
        for name, content in before.items():
            _warn_if_locked(project, name, content or b"")


def _warn_if_locked(project: Project, name: str, before: bytes) -> None:
    """Whichever command changed a holdout, says which of its items no longer match the release."""
    path = split_path(name, "holdout")
    for lock in enforced(read_releases(project, name)[0]):
        entries = [entry for entry in read_entries(project, name)[0] if entry.split == "holdout"]
        old = {item.id: item for _, item in parse_records(Item, before, path)[0]}
        new = {entry.item.id: entry.item for entry in entries}
        differing = (key for key, _ in lock.item_differences(entries, project.corpus))
        if changed := [f"`{key}`" for key in differing if old.get(key) != new.get(key)]:
            cause = f"release {lock.id} locks the holdout, and this changed {first_few(changed)} in it"
            remedy = "`check` fails until you undo that, or run `goldspan lock NEW_VERSION`."
            warn_user("holdout-changed", cause, remedy, file=path)
