"""The one way in which commands change tracked files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from goldspan.core.model.record import Record, json_line
from goldspan.services.repository import journal
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import Testset


class Edit:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.changed: list[str] = []
        """Once the block has ended, the files that differ from before."""

    def write(self, path: str, content: str | bytes) -> None:
        self.contents[path] = content.encode() if isinstance(content, str) else content

    def write_records(self, path: str, records: Iterable[Record]) -> None:
        self.write(path, "".join(json_line(record.stored()) for record in records))

    def save(self, testset: Testset) -> None:
        for path, content in testset.changed_files().items():
            self.write(path, content)


@contextmanager
def editing(project: Project) -> Iterator[Edit]:
    """All that the block writes lands together at its end, or not at all.

    Read what you change inside the block, where no other command can write. Keep slow work outside it.
    """
    edit = Edit()
    with journal.locked(project.tree):
        yield edit
        edit.changed = journal.commit(project.tree, edit.contents)
