"""goldspan's datasets and records in one Argilla workspace."""

import datetime
import html
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any, Self

from pydantic import ValidationError

from goldspan.core.model.progress import Progress
from goldspan.features.review.argilla import schema
from goldspan.features.review.argilla.api import ArgillaApi
from goldspan.features.review.backend import BackendError, NewRecord, Response, ServerRecord
from goldspan.features.review.forms.form import NOTICE, Form
from goldspan.features.review.forms.ticket import Ticket

_PREFIX = "goldspan-"
_RECORDS_PER_CALL = 100
_LONGEST_NAME = 190


class Workspace:
    """The `Backend` for Argilla."""

    def __init__(self, api: ArgillaApi, name: str) -> None:
        self._api, self._name, self.address = api, name, api.address
        self._id = next((row["id"] for row in api.items("/me/workspaces") if row["name"] == name), None)
        if self._id is None and api.call("GET", "/me")["role"] != "owner":
            remedy = "Ask its owner to add you, or set `review.workspace` in params.yaml."
            raise api.error(f"shows this key no workspace `{name}`", remedy)

    @classmethod
    def open(cls, name: str) -> Self:
        """Connects to the server that the environment names."""
        api = ArgillaApi()
        try:
            return cls(api, name)
        except BaseException:
            api.close()
            raise

    def close(self) -> None:
        """Closes the connection."""
        self._api.close()

    def records(self) -> list[ServerRecord]:
        """Fetches the records of all of goldspan's datasets, with their responses."""
        ready = (dataset for dataset in self._datasets() if dataset["status"] == "ready")
        return [record for dataset in ready for record in self._records(dataset["id"])]

    def add(
        self, name: str, form: Form, people: int, records: Sequence[NewRecord], progress: Progress
    ) -> str:
        """Adds records to the dataset of this name, form and number of people, and returns its full name."""
        dataset = self._dataset(name, form, people)
        asked = {row["name"]: row["id"] for row in self._api.items(f"/datasets/{dataset['id']}/questions")}
        for start in range(0, len(records), _RECORDS_PER_CALL):
            progress(f"Sending to {dataset['name']}", start, len(records))
            some = [schema.record(one, asked) for one in records[start : start + _RECORDS_PER_CALL]]
            try:
                self._post(dataset["id"], some)
            except BackendError:
                # The server may have been finishing the last call of a push that was killed.
                there = {record.external_id for record in self._records(dataset["id"])}
                if rest := [record for record in some if record["external_id"] not in there]:
                    self._post(dataset["id"], rest)
        return str(dataset["name"])

    def _post(self, dataset_id: str, items: Sequence[object]) -> None:
        # POST refuses an id that exists. PUT would change the text under people's answers.
        self._api.call("POST", f"/datasets/{dataset_id}/records/bulk", {"items": items})

    def set_notice(self, record: ServerRecord, notice: str) -> None:
        """Replaces a record's notice, or takes it away."""
        fields = self._api.call("GET", f"/records/{record.id}")["fields"]
        fields.pop(NOTICE, None)
        self._api.call("PATCH", f"/records/{record.id}", {"fields": fields | schema.notice_field(notice)})

    def withdraw(self, records: Sequence[ServerRecord]) -> int:
        """Deletes the records that nobody has worked on, and returns how many.

        Looks at them once more, since somebody may have begun an answer meanwhile.
        """
        wanted, withdrawn = {record.id for record in records}, 0
        for dataset_id in dict.fromkeys(record.dataset_id for record in records):
            ids = [one.id for one in self._records(dataset_id) if one.id in wanted and not one.has_work]
            for start in range(0, len(ids), _RECORDS_PER_CALL):
                listed = ",".join(ids[start : start + _RECORDS_PER_CALL])
                self._api.call("DELETE", f"/datasets/{dataset_id}/records", ids=listed)
            withdrawn += len(ids)
        return withdrawn

    def _datasets(self) -> list[Any]:
        listed = self._api.items("/me/datasets", workspace_id=self._id) if self._id else []
        return [dataset for dataset in listed if dataset["name"].startswith(_PREFIX)]

    @cached_property
    def _users(self) -> dict[str, str]:
        # An owner may answer without being a member. These lists hold API keys: keep the names alone.
        is_owner = self._api.call("GET", "/me")["role"] == "owner"
        listed = self._api.items("/users" if is_owner else f"/workspaces/{self._id}/users")
        return {user["id"]: user["username"] for user in listed}

    def _records(self, dataset_id: str) -> Iterator[ServerRecord]:
        for row in self._api.paged(f"/datasets/{dataset_id}/records", include="responses"):
            try:
                ticket = Ticket.model_validate(row["metadata"])
            except ValidationError:
                continue  # Somebody else's record.
            responses = tuple(map(self._response, row.get("responses") or ()))
            completed, notice = row["status"] == "completed", html.unescape(row["fields"].get(NOTICE) or "")
            yield ServerRecord(
                row["id"], row["external_id"], dataset_id, ticket, completed, responses, notice
            )

    def _response(self, row: Any) -> Response:
        at = datetime.datetime.fromisoformat(row["updated_at"]).replace(tzinfo=datetime.UTC)
        values = {name: given["value"] for name, given in (row.get("values") or {}).items()}
        return Response(row["id"], self._users.get(row["user_id"], row["user_id"]), row["status"], at, values)

    def _dataset(self, name: str, form: Form, people: int) -> Any:
        self._id = self._id or self._api.call("POST", "/workspaces", {"name": self._name})["id"]
        existing = {dataset["name"]: dataset for dataset in self._datasets()}
        for number in count(1):
            numbered = (_PREFIX + name)[:_LONGEST_NAME] + (f"-{number}" if number > 1 else "")
            if (dataset := existing.get(numbered)) is None:
                break
            if dataset["status"] == "draft":
                # Left by a push that was killed; it cannot hold records yet.
                self._api.call("DELETE", f"/datasets/{dataset['id']}")
                break
            has_form = (dataset.get("metadata") or {}).get("form") == form.digest
            if has_form and dataset["distribution"]["min_submitted"] == people:
                return dataset
        return self._create(numbered, form, people)

    def _create(self, name: str, form: Form, people: int) -> Any:
        settings = {
            "name": name,
            "workspace_id": self._id,
            "guidelines": form.guidelines,
            "metadata": {"form": form.digest},
            "allow_extra_metadata": True,
            "distribution": {"strategy": "overlap", "min_submitted": people},
        }
        path = f"/datasets/{self._api.call('POST', '/datasets', settings)['id']}"
        for field in schema.fields(form):
            self._api.call("POST", f"{path}/fields", field)
        for question in schema.questions(form):
            self._api.call("POST", f"{path}/questions", question)
        return self._api.call("PUT", f"{path}/publish")
