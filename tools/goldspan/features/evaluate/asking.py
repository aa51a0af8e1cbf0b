"""Asking a system many questions at once, and keeping each reply as it comes."""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.core.model.record import Record, digest_of, validate
from goldspan.core.model.retry import FailureStreak
from goldspan.core.model.run import Reply
from goldspan.features.evaluate.systems import System, SystemFailure, timed

# After so many failures in a row the system is down, and the rest would only wait for the same.
_FAILURES_IN_A_ROW = 10
NOT_ASKED = "not asked, as the system kept failing"
"""Stands for the failure of a question that was never sent."""


class _Kept(Record):
    request: str
    reply: Reply


def request_of(item: Item) -> dict[str, Any]:
    """Builds all that a system gets: never the answer, the evidence or the expected behaviour."""
    return item.model_dump(mode="json", include={"id", "question", "history", "asker"})


def kept_replies(journal: Path, items: Sequence[Item]) -> dict[str, Reply]:
    """Reads the replies of an unfinished run, for the questions that are still the same."""
    wanted, replies = {digest_of(request_of(item)) for item in items}, {}
    for line in journal.read_bytes().split(b"\n") if journal.exists() else []:
        # A kill may have cut a line short; its question is asked again.
        with suppress(ValidationError):
            if (kept := _Kept.model_validate_json(line)).request in wanted:
                replies[kept.reply.id] = kept.reply
    return replies


def ask_all(
    system: System, items: Sequence[Item], journal: Path, concurrency: int, progress: Progress
) -> tuple[dict[str, Reply], dict[str, str]]:
    """Asks the system every question. Returns the replies, and why each other item has none."""
    replies: dict[str, Reply] = {}
    failures = dict.fromkeys((item.id for item in items), NOT_ASKED)
    streak = FailureStreak(_FAILURES_IN_A_ROW)
    pool = ThreadPoolExecutor(concurrency)
    # Shuffled, or items that always fail would come first on every later try, and end it.
    items = random.sample(items, len(items))
    try:
        with journal.open("ab", buffering=0) as file:
            jobs = {pool.submit(_ask, system, item): item for item in items}
            for done, job in enumerate(as_completed(jobs), 1):
                item = jobs[job]
                try:
                    replies[item.id], line = job.result()
                except SystemFailure as failure:
                    failures[item.id] = str(failure)[:300]
                else:
                    file.write(b"\n" + line)
                    del failures[item.id]
                streak.record(failed=item.id in failures)
                if streak.stop.is_set():
                    break
                progress("Asking", done, len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return replies, failures


def _ask(system: System, item: Item) -> tuple[Reply, bytes]:
    request, started = request_of(item), time.perf_counter()
    fields = timed(system(request), started)
    if isinstance(usage := fields.get("usage"), BaseModel):  # As an LLM's client library gives it.
        fields = fields | {"usage": usage.model_dump()}
    try:
        reply = validate(Reply, fields | {"id": item.id})
        kept = _Kept(request=digest_of(request_of(item)), reply=reply)
        return reply, kept.model_dump_json(exclude_unset=True).encode()
    except InputError as error:
        raise SystemFailure(f"in the reply, {error.findings[0].message}") from None
    except ValueError as error:
        raise SystemFailure(f"the reply cannot be written as JSON: {error}") from None
