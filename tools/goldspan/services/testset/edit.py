"""The one way in which commands change tracked files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from goldspan.core.model.record import Record, json_line
from goldspan.services.repository import journal
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import Testset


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
        edit.changed = journal.commit(project.tree, edit.contents)
