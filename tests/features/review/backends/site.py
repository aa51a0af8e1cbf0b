"""What the tests need of a platform besides its back end: accounts at work, and a server that fails."""

import itertools
import os
from abc import ABC, abstractmethod
from contextlib import closing
from unittest import mock

import pytest

from goldspan.features.review.platforms import PLATFORMS
from goldspan.features.review.server_api import ServerApi
from goldspan.features.review.settings import ReviewSettings

ACCOUNTS = ("annotator1", "annotator2", "arbiter", "expert")


def unavailable(reason):
    (pytest.fail if os.environ.get("GOLDSPAN_REQUIRE_SERVICES") == "1" else pytest.skip)(reason)


def failing_calls(after_writes, error):
    """`Site.failing` for a real server."""
    writes, call = itertools.count(1), ServerApi.call

    def counted(api, method, *arguments, **params):
        reply = call(api, method, *arguments, **params)
        if method != "GET" and next(writes) >= after_writes:
            raise error
        return reply

    return mock.patch.object(ServerApi, "call", counted)


class Site(ABC):
    """One workspace with the `ACCOUNTS`. Making it sets the platform's environment variables."""

    platform: str
    workspace: str

    @property
    def settings(self):
        return {"backend": self.platform, "workspace": self.workspace}

    def user(self, account):
        """What the platform calls one of the `ACCOUNTS`."""
        return account

    def backend(self):
        return closing(PLATFORMS[self.platform].backend(ReviewSettings(workspace=self.workspace)))

    def records(self, item_id=None, layer=None):
        """Oldest first."""
        with self.backend() as backend:
            records = sorted(backend.records(), key=self.added_at)
        return [r for r in records if item_id in (None, r.ticket.item_id) and layer in (None, r.ticket.layer)]

    def answer(self, by, item_id, *ticks, layer="label", status="submitted", **values):
        """Answers the item's newest record, and leaves the other boxes as they start."""
        record = self.records(item_id, layer)[-1]
        given = {"behavior": "answer", **values} | ({"passages": list(ticks)} if ticks else {})
        self.respond(by, record, self.boxes(record) | given, status)

    @abstractmethod
    def added_at(self, record):
        """A sort key for the order in which records came."""

    @abstractmethod
    def shown(self, record):
        """The HTML of the record's sections, by name."""

    @abstractmethod
    def boxes(self, record):
        """What the record's text boxes start with."""

    @abstractmethod
    def asked(self, record):
        """Each question of the record's form, with the words of its options."""

    @abstractmethod
    def respond(self, by, record, values, status="submitted"):
        """Gives or changes this account's response."""

    @abstractmethod
    def failing(self, after_writes, error):
        """A context in which `error` is raised once the server has taken this many writes."""

    @abstractmethod
    def down(self):
        """A context in which the server cannot be reached."""
