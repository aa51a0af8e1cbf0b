"""What an LLM said of the waiting items. It is kept outside git, and lapses when the text changes."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from goldspan.features.review.rules.task import Task
from goldspan.features.review.rules.waiting import Recheck
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project

_STORED = TypeAdapter(dict[str, Recheck])


def recheck_key(task: Task) -> str:
    """Names a task as it is today, so that an opinion lapses when the text changes again."""
    return f"{task.judged.entry.testset}/{task.item.id}/{task.seen}"


def load_rechecks(project: Project) -> dict[str, Recheck]:
    """Reads the opinions by their keys. They can be asked for again, so a damaged file counts as empty."""
    with suppress(OSError, ValidationError):
        return _STORED.validate_json((project.state("review") / "rechecks.json").read_bytes())
    return {}


def save_rechecks(project: Project, rechecks: Mapping[str, Recheck]) -> None:
    """Adds these opinions to those that are stored."""
    merged = load_rechecks(project) | dict(rechecks)
    write_atomically(project.state("review") / "rechecks.json", _STORED.dump_json(merged).decode())
