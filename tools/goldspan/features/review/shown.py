"""What this working copy last showed of each task, so that a decision by flags is bound to it too."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode, numbered_lines, parse_line
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.diagnosis import Diagnosis
from goldspan.features.review.rules.queue import queue_row
from goldspan.features.review.rules.waiting import Waiting
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project

QUEUE_FILE = "manifests/review_queue.jsonl"
_FILE = "shown.json"
_OFFERS = "\noffers"
_APPLIED = "\napplied"


class LastShown:
    """The digests of the tasks as they were last listed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._digests: dict[str, str] = {}
        with suppress(OSError):
            self._digests = json.loads((project.state("review") / _FILE).read_bytes())

    def note(self, shown: Iterable[Waiting]) -> None:
        """Remembers that these were shown. A read-only checkout can take no decision, and needs no note."""
        for one in shown:
            self._digests |= {_key(one.case): one.case.task.seen, _key(one.case) + _OFFERS: one.offers}
        self._save()

    def note_applied(self, cases: Iterable[Case]) -> None:
        """Remembers that these were settled here, which the pipeline's queue does not know until it runs."""
        self._digests |= {_key(case) + _APPLIED: "" for case in cases}
        self._save()

    def _save(self) -> None:
        with suppress(OSError, InputError):
            write_atomically(self._project.state("review") / _FILE, json.dumps(self._digests))

    def offers_differ(self, waiting: Waiting) -> bool:
        """Whether the suggested update or the candidates are others than those that were last listed."""
        return self._digests.get(_key(waiting.case) + _OFFERS, waiting.offers) != waiting.offers

    def differs(self, case: Case) -> bool:
        """Whether the task differs from its last listing or, without one, from the pipeline's queue."""
        if listed := self._digests.get(_key(case)):
            return listed != case.task.seen
        if case.task.kind == "confirm" and _key(case, rounds_back=1) + _APPLIED in self._digests:
            return False
        queued = self._queued.get((case.task.judged.entry.testset, case.item_id))
        return queued is not None and _texts(queued) != _texts(
            asdict(queue_row(case.task.judged, Diagnosis()))
        )

    @cached_property
    def _queued(self) -> dict[tuple[str, str], Any]:
        return queued_rows(self._project)


def queued_rows(project: Project) -> dict[tuple[str, str], Any]:
    """The remap stage's queue, by testset and id."""
    lines = numbered_lines(decode(project.files.read(QUEUE_FILE) or b"", QUEUE_FILE))
    rows = (parse_line(line, QUEUE_FILE, number) for number, line in lines)
    return {(row["testset"], row["id"]): row for row in rows}


def _key(case: Case, rounds_back: int = 0) -> str:
    return f"{case.task.judged.entry.testset}/{case.round - rounds_back}/{case.item_id}"


def _texts(row: Any) -> list[tuple[str, str, str]]:
    added = [(one["doc_id"], "", one["text"]) for one in row.get("new_text", ())]
    return [*((stale["doc_id"], stale["old"], stale["new"]) for stale in row["evidence"]), *added]
