"""goldspan's projects and tasks in one Label Studio organisation."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import pyromark
from pydantic import ValidationError

from goldspan.core.model.progress import Progress
from goldspan.core.model.record import digest_of
from goldspan.features.review.backend import NewRecord, ServerRecord
from goldspan.features.review.forms.form import NOTICE, Form, roomy_form
from goldspan.features.review.forms.ticket import Ticket
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.label_studio import interface
from goldspan.features.review.label_studio.annotations import responses_of
from goldspan.features.review.label_studio.api import LabelStudioApi

_TASKS_PER_CALL = 100
_LONGEST_TITLE = 50
_MARKER = re.compile(r"goldspan-workspace_([\w-]+) goldspan-dataset_(\w+)")


class LabelStudioProjects:
    """The `Backend` for Label Studio.

    The open-source edition has no workspaces. A project names its own in its labelling interface, so people
    may change its title and description freely.
    """

    def __init__(self, workspace: str) -> None:
        self._api, self._workspace = LabelStudioApi(), workspace
        self.address = self._api.address

    def close(self) -> None:
        """Closes the connection."""
        self._api.close()

    def records(self) -> list[ServerRecord]:
        """Fetches the tasks of all of the workspace's projects, with their annotations and drafts."""
        return [record for _, project in self._projects() for record in self._records(str(project["id"]))]

    def add(
        self, name: str, form: Form, people: int, records: Sequence[NewRecord], progress: Progress
    ) -> str:
        """Adds tasks to the project for this name, kind of form and number of people; returns its title."""
        project = self._project(name, roomy_form(form), people)
        project_id = str(project["id"])
        there = {record.external_id for record in self._records(project_id)}
        tasks = [{"data": interface.task_data(one, form)} for one in records if one.external_id not in there]
        for start in range(0, len(tasks), _TASKS_PER_CALL):
            progress(f"Sending to {project['title']}", start, len(tasks))
            self._api.call("POST", f"/projects/{project_id}/import", tasks[start : start + _TASKS_PER_CALL])
        # Label Studio takes an id twice, and may have been finishing the last call of a push that was killed.
        sent = sorted(self._records(project_id), key=lambda record: (record.has_work, -int(record.id)))
        kept = {record.external_id: record.id for record in sent}
        self.withdraw([record for record in sent if kept[record.external_id] != record.id])
        return str(project["title"])

    def set_notice(self, record: ServerRecord, notice: str) -> None:
        """Replaces a task's notice, or takes it away."""
        path = f"/tasks/{record.id}/"
        data = self._api.call("GET", path, resolve_uri="false")["data"]
        self._api.call("PATCH", path, {"data": data | interface.notice_data(notice)})

    def withdraw(self, records: Sequence[ServerRecord]) -> int:
        """Deletes the tasks that nobody has worked on even now, and returns how many."""
        wanted, withdrawn = {record.id for record in records}, 0
        for project_id in dict.fromkeys(record.dataset_id for record in records):
            idle = (one for one in self._records(project_id) if one.id in wanted and not one.has_work)
            if ids := [int(record.id) for record in idle]:
                chosen = {"selectedItems": {"all": False, "included": ids}}
                self._api.call("POST", "/dm/actions/", chosen, id="delete_tasks", project=project_id)
            withdrawn += len(ids)
        return withdrawn

    @cached_property
    def _emails(self) -> dict[int, str]:
        return self._api.emails()

    def _projects(self) -> Iterator[tuple[str, Any]]:
        """The workspace's projects, each after the digest of the dataset that it holds."""
        for project in self._api.projects():
            if (marker := _MARKER.search(project["label_config"] or "")) and marker[1] == self._workspace:
                yield marker[2], project

    def _records(self, project_id: str) -> Iterator[ServerRecord]:
        for task in self._api.tasks(project_id):
            data, task_id = task["data"], str(task["id"])
            try:
                ticket = Ticket.model_validate_json(data.get(interface.TICKET, ""))
            except ValidationError:
                continue  # Somebody else's task.
            # The list of tasks holds only the caller's own drafts.
            drafts = self._api.call("GET", f"/tasks/{task_id}/drafts") if task["draft_exists"] else []
            responses, notice = responses_of(task, drafts, self._emails), html.unescape(data[NOTICE])
            yield ServerRecord(
                task_id,
                data[interface.EXTERNAL_ID],
                project_id,
                ticket,
                task["is_labeled"],
                responses,
                notice,
            )

    def _project(self, name: str, form: Form, people: int) -> Any:
        dataset, existing = digest_of([name, form.digest])[:16], list(self._projects())
        for digest, project in existing:
            if digest == dataset and project["maximum_annotations"] == people:
                return project
        taken, words = {project["title"] for _, project in existing}, WORDING[form.language]
        titles = (_shortened(f"goldspan-{name}" + (f"-{n}" if n > 1 else "")) for n in count(1))
        marker = f"goldspan-workspace_{self._workspace} goldspan-dataset_{dataset}"
        settings = {
            "title": next(title for title in titles if title not in taken),
            "description": f"{words['label stream']} ({self._workspace})",
            "label_config": interface.labelling_interface(form, marker),
            "expert_instruction": pyromark.html(f"{form.guidelines}\n{words['label stream']}"),
            "maximum_annotations": people,
            "skip_queue": "REQUEUE_FOR_OTHERS",
            "show_collab_predictions": False,
        }
        return self._api.call("POST", "/projects/", settings)


def _shortened(title: str) -> str:
    """Cuts the middle, since the end tells arbitration from audit."""
    half = _LONGEST_TITLE // 2
    return title if len(title) <= _LONGEST_TITLE else f"{title[: half - 1]}…{title[-half:]}"
