"""What this working copy last showed of each task, so that a decision by flags is bound to it too."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cached_property
from typing import Any

from goldspan.core.model.jsonl import decode, numbered_lines, parse_line
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.queue import queue_row
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project

QUEUE_FILE = "manifests/review_queue.jsonl"


class LastShown:
    """The digests of the tasks as they were last listed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.state("review") / "shown.json"
        self._digests: dict[str, str] = json.loads(self._path.read_bytes()) if self._path.exists() else {}

    def note(self, cases: Iterable[Case]) -> None:
        """Remembers that these cases were shown."""
        self._digests |= {_key(case): case.task.seen for case in cases}
        write_atomically(self._path, json.dumps(self._digests))

    def differs(self, case: Case) -> bool:
        """Whether the task differs from its last listing or, without one, from the pipeline's queue."""
        if listed := self._digests.get(_key(case)):
            return listed != case.task.seen
        queued = self._queued.get((case.task.judged.entry.testset, case.item_id))
        return queued is not None and _texts(queued) != _texts(asdict(queue_row(case.task.judged)))

    @cached_property
    def _queued(self) -> dict[tuple[str, str], Any]:
        return queued_rows(self._project)


def queued_rows(project: Project) -> dict[tuple[str, str], Any]:
    """The remap stage's queue, by testset and id."""
    lines = numbered_lines(decode(project.files.read(QUEUE_FILE) or b"", QUEUE_FILE))
    rows = (parse_line(line, QUEUE_FILE, number) for number, line in lines)
    return {(row["testset"], row["id"]): row for row in rows}


def _key(case: Case) -> str:
    return f"{case.task.judged.entry.testset}/{case.round}/{case.item_id}"


def _texts(row: Any) -> list[tuple[str, str, str]]:
    added = [(one["doc_id"], "", one["text"]) for one in row.get("new_text", ())]
    return [*((stale["doc_id"], stale["old"], stale["new"]) for stale in row["evidence"]), *added]
