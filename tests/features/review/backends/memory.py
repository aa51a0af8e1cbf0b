"""A back end in memory, on which the contract runs without a server."""

import datetime
import itertools
from contextlib import contextmanager
from dataclasses import replace

from goldspan.features.review.backend import BackendError, Response, ServerRecord
from goldspan.features.review.platforms import PLATFORMS, Platform
from goldspan.features.review.settings import ReviewSettings
from goldspan.services.repository.project import Project
from tests.features.review.backends.site import Site


class MemoryBackend:
    def __init__(self, address):
        self.address, self.is_down = address, False
        self.datasets, self.sent, self.stored = {}, {}, {}
        self.after_write = lambda: None
        self._ids = itertools.count(1)

    def records(self):
        self._reach()
        return list(self.stored.values())

    def add(self, name, form, people, records, progress):
        self._reach()
        names = (f"goldspan-{name}" + (f"-{n}" if n > 1 else "") for n in itertools.count(1))
        dataset = next(
            one for one in names if self.datasets.setdefault(one, (form, people)) == (form, people)
        )
        there = {one.external_id for one in self.stored.values() if one.dataset_id == dataset}
        for new in (one for one in records if one.external_id not in there):
            key = str(next(self._ids))
            self.sent[key] = new
            self.stored[key] = ServerRecord(key, new.external_id, dataset, new.ticket, False, (), new.notice)
            self.after_write()
        return dataset

    def set_notice(self, record, notice):
        self._reach()
        self.stored[record.id] = replace(self.stored[record.id], notice=notice)
        self.after_write()

    def withdraw(self, records):
        self._reach()
        idle = [one.id for one in records if one.id in self.stored and not self.stored[one.id].has_work]
        for key in idle:
            del self.stored[key]
            self.after_write()
        return len(idle)

    def close(self):
        pass

    def _reach(self):
        if self.is_down:
            raise BackendError.of("memory", f"{self.address} cannot be reached", "Start it.")


class MemorySite(Site):
    """Takes the place of one of the platforms."""

    workspace = "goldspan"

    def __init__(self, monkeypatch, platform="argilla"):
        self.platform, self._server = platform, MemoryBackend(f"memory://{platform}")
        monkeypatch.setitem(
            PLATFORMS, platform, Platform(platform, platform, ("MEMORY",), lambda _: self._server)
        )
        monkeypatch.setenv("MEMORY", "1")

    def choose(self, monkeypatch):
        """Makes this the back end, under a name that params.yaml would refuse."""
        settings = Project.settings

        def chosen(project, kind):
            found = settings(project, kind)
            return found.model_copy(update={"backend": self.platform}) if kind is ReviewSettings else found

        monkeypatch.setattr(Project, "settings", chosen)

    def added_at(self, record):
        return int(record.id)

    def shown(self, record):
        return {name: section.html for name, section in self._server.sent[record.id].sections.items()}

    def boxes(self, record):
        return dict(self._server.sent[record.id].prefilled)

    def asked(self, record):
        form, _ = self._server.datasets[record.dataset_id]
        return {one.name: [words for _, words in one.options] for one in form.questions}

    def respond(self, by, record, values, status="submitted"):
        assert values.keys() <= self.asked(record).keys()
        record, now = self._server.stored[record.id], datetime.datetime.now(datetime.UTC)
        own = Response(f"{self._server.address}/{record.id}/{by}", by, status, now, values)
        responses = (*(one for one in record.responses if one.user != by), own)
        _, people = self._server.datasets[record.dataset_id]
        completed = sum(one.status == "submitted" for one in responses) >= people
        self._server.stored[record.id] = replace(record, responses=responses, completed=completed)

    @contextmanager
    def failing(self, after_writes, error):
        writes = itertools.count(1)

        def count():
            if next(writes) >= after_writes:
                raise error

        self._server.after_write = count
        try:
            yield
        finally:
            self._server.after_write = lambda: None

    @contextmanager
    def down(self):
        self._server.is_down = True
        try:
            yield
        finally:
            self._server.is_down = False
