"""What push and pull need of a labelling platform. `platforms.py` lists the back ends."""

import datetime
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Protocol, Self

from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress
from goldspan.features.review.forms.form import Form
from goldspan.features.review.forms.rich_text import RichText
from goldspan.features.review.forms.ticket import Ticket


class BackendError(InputError):
    """A labelling server is not set up, cannot be reached, or refuses a request."""

    def __str__(self) -> str:
        return " ".join(f"error: {one.message}. {one.remedy} [{one.code}]" for one in self.findings)


class Login(NamedTuple):
    """An account on a labelling server."""

    user: str
    password: str = ""
    """Empty where it is not known."""

    @classmethod
    def new(cls, user: str) -> Self:
        """An account that is yet to be made, with a random password."""
        return cls(user, secrets.token_hex(8))


class MarkedText(NamedTuple):
    """Words that an annotator marked in one of `NewRecord.passages`."""

    passage: int
    """From 1."""
    start: int
    """In code points from the start of the passage."""
    text: str


@dataclass(frozen=True)
class Response:
    """One user's answers to a record."""

    id: str
    """Stays when the response is changed, and is unique among all servers."""
    user: str
    status: Literal["submitted", "draft", "discarded"]
    at: datetime.datetime
    """When it last changed, with a time zone."""
    values: Mapping[str, str | Sequence[str]]
    """By the names of the form's questions. A question that was left open may be absent."""
    marks: tuple[MarkedText, ...] = ()
    problem: str = ""
    """Why it cannot count whatever it says, by its name in `REFUSALS`."""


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
    notice: str = ""
    platform: str | None = None
    """For the rows of `reviews.jsonl`. A back end leaves it unset."""

    @property
    def parts(self) -> list["ServerRecord"]:
        """The record as each of its items sees it."""
        return [replace(self, ticket=ticket) for ticket in self.ticket.parts]

    @property
    def has_work(self) -> bool:
        """Whether somebody has submitted or drafted an answer."""
        return any(response.status != "discarded" for response in self.responses)


@dataclass(frozen=True)
class NewRecord:
    """A record that is yet to be sent."""

    external_id: str
    ticket: Ticket
    sections: Mapping[str, RichText]
    """By the names of the form's sections, without the notice."""
    prefilled: Mapping[str, str] = field(default_factory=dict)
    """What text boxes start with, by the names of their questions."""
    passages: tuple[str, ...] = ()
    """The document's own text of each passage, for a platform on which people mark words."""
    notice: str = ""
    """Plain text for the form's first section."""


class Backend(Protocol):
    """goldspan's records in one workspace of a platform. Every failure is a `BackendError`."""

    @property
    def address(self) -> str:
        """Where the server is, without any password."""

    def records(self) -> list[ServerRecord]:
        """Fetches all of goldspan's records with their responses, and nobody else's."""

    def add(
        self, name: str, form: Form, people: int, records: Sequence[NewRecord], progress: Progress
    ) -> str:
        """Adds records to the dataset of this name, form and number of people, and returns its full name.

        It makes the dataset if need be, with a number after the name if another has that name. A record whose
        `external_id` is there already stays as it is. A call that is killed at any point can be repeated.
        """

    def set_notice(self, record: ServerRecord, notice: str) -> None:
        """Replaces a record's notice, or takes it away. All else stays, responses included."""

    def withdraw(self, records: Sequence[ServerRecord]) -> int:
        """Deletes those of the records that nobody has worked on even now, and returns how many."""

    def close(self) -> None:
        """Closes the connection."""
