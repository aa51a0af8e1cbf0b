"""goldspan's datasets and records in one Argilla workspace."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from pydantic import ValidationError

from goldspan.core.model.progress import Progress
from goldspan.core.model.record import Record
from goldspan.core.model.reviews import Count, Kind, Layer
from goldspan.features.review.argilla import form
from goldspan.features.review.argilla.api import Api, ArgillaError
from goldspan.features.review.rules.describe import Language

_PREFIX = "goldspan-"
_RECORDS_PER_CALL = 100
_LONGEST_NAME = 190


class Ticket(Record):
    """A record's metadata: the task that it asks. Annotators can read it, so it gives nothing away."""

    testset: str
    item_id: str
    kind: Kind
    seen: str
    round: Count
    layer: Layer
    batch: str
    passages: int

    @property
    def asks(self) -> tuple[str, str, int, Layer]:
        """What identifies the request, whatever its batch."""
        return self.testset, self.seen, self.round, self.layer


@dataclass(frozen=True)
class Response:
    """One user's answers to a record."""

    id: str
    user: str
    status: str
    at: datetime.datetime
    values: dict[str, Any]


@dataclass(frozen=True)
class ServerRecord:
    """A record on the server."""

    id: str
    external_id: str
    dataset_id: str
    ticket: Ticket
    completed: bool
    """It has as many responses as its dataset wants, and so has left everybody's queue."""
    responses: tuple[Response, ...]

    @property
    def has_work(self) -> bool:
        """Whether somebody has submitted or drafted an answer."""
        return any(response.status != "discarded" for response in self.responses)


@dataclass(frozen=True)
class NewRecord:
    """A record that is yet to be sent."""

    external_id: str
    ticket: Ticket
    fields: Mapping[str, str]


class Workspace:
    """Reads, adds and withdraws goldspan's records in one workspace."""

    def __init__(self, api: Api, name: str) -> None:
        self._api, self._name = api, name
        self._id = next((row["id"] for row in api.items("/me/workspaces") if row["name"] == name), None)
        if self._id is None and api.call("GET", "/me")["role"] != "owner":
            remedy = "Ask its owner to add you, or set `review.workspace` in params.yaml."
            raise api.error(f"shows this key no workspace `{name}`", remedy)

    def records(self) -> list[ServerRecord]:
        """Fetches the records of all of goldspan's datasets, with their responses."""
        ready = (dataset for dataset in self._datasets() if dataset["status"] == "ready")
        return [record for dataset in ready for record in self._records(dataset["id"])]

    def add(
        self, name: str, people: int, language: Language, records: Sequence[NewRecord], progress: Progress
    ) -> str:
        """Adds records to a dataset, and returns its full name.

        The name is numbered if that dataset wants other people or has too few fields.
        """
        dataset = self._dataset(name, people, max(record.ticket.passages for record in records), language)
        for start in range(0, len(records), _RECORDS_PER_CALL):
            progress(f"Sending to {dataset['name']}", start, len(records))
            some = records[start : start + _RECORDS_PER_CALL]
            try:
                self._post(dataset["id"], some)
            except ArgillaError:
                # The server may have been finishing the last call of a push that was killed.
                there = {record.external_id for record in self._records(dataset["id"])}
                if rest := [record for record in some if record.external_id not in there]:
                    self._post(dataset["id"], rest)
        return str(dataset["name"])

    def _post(self, dataset_id: str, records: Sequence[NewRecord]) -> None:
        items = [
            {"external_id": r.external_id, "fields": r.fields, "metadata": r.ticket.stored()} for r in records
        ]
        # POST refuses an id that exists. PUT would change the text under people's answers.
        self._api.call("POST", f"/datasets/{dataset_id}/records/bulk", {"items": items})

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
            yield ServerRecord(
                row["id"], row["external_id"], dataset_id, ticket, row["status"] == "completed", responses
            )

    def _response(self, row: Any) -> Response:
        at = datetime.datetime.fromisoformat(row["updated_at"]).replace(tzinfo=datetime.UTC)
        values = {name: given["value"] for name, given in (row.get("values") or {}).items()}
        return Response(row["id"], self._users.get(row["user_id"], row["user_id"]), row["status"], at, values)

    def _dataset(self, name: str, people: int, passages: int, language: Language) -> Any:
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
            fields = {field["name"] for field in self._api.items(f"/datasets/{dataset['id']}/fields")}
            if dataset["distribution"]["min_submitted"] == people and form.has_room(fields, passages):
                return dataset
        return self._create(numbered, people, passages, language)

    def _create(self, name: str, people: int, passages: int, language: Language) -> Any:
        settings = {
            "name": name,
            "workspace_id": self._id,
            "guidelines": form.guidelines(language),
            "allow_extra_metadata": True,
            "distribution": {"strategy": "overlap", "min_submitted": people},
        }
        path = f"/datasets/{self._api.call('POST', '/datasets', settings)['id']}"
        for field in form.fields(passages, language):
            self._api.call("POST", f"{path}/fields", field)
        for question in form.questions(passages, language):
            self._api.call("POST", f"{path}/questions", question)
        return self._api.call("PUT", f"{path}/publish")
