"""The two passes over a log: one that counts hashes, and one that fetches the rows that were chosen."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from xxhash import xxh3_64_intdigest

from goldspan.core.model.errors import InputError, warn_user
from goldspan.core.model.progress import Progress
from goldspan.core.text.keywords import has_topic, question_key
from goldspan.core.text.messages import counted
from goldspan.core.text.redaction import Redactor
from goldspan.features.logs.presidio import NameFinder
from goldspan.features.logs.query_logs import LogFile, LogRow, log_row
from goldspan.features.logs.rules.exchanges import LONGEST_QUESTION, Exchange, previous_question
from goldspan.features.logs.rules.strata import EntityCounter, length_of
from goldspan.features.logs.settings import LogsSettings
from goldspan.features.logs.tally import KeptRow, QuestionCounts, tallied
from goldspan.services.repository.project import Project

_LINES_SHOWN = 5
_CACHED_QUESTIONS = 10_000
_ROWS_BETWEEN_REPORTS = 10_000


@dataclass
class RowCounts:
    """What became of a file's rows."""

    rows: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, list[int]] = field(default_factory=dict)
    """For each reason, where the first such rows stand."""
    unread_times: int = 0
    """Turns that keep the file's order, since their time is unknown or in doubt, as 01/02/2026 is."""

    def leave_out(self, reason: str, line: int | None) -> None:
        """Counts a row as left out for this reason."""
        self.left_out[reason] += 1
        if line and self.left_out[reason] <= _LINES_SHOWN:
            self.first_lines.setdefault(reason, []).append(line)


def redactor_of(project: Project) -> Redactor:
    """A redactor with the repository's own patterns and name models."""
    settings = project.settings(LogsSettings)
    models = {str(language): model for language, model in settings.presidio_models.items()}
    return Redactor(settings.patterns, NameFinder(models, project.root) if models else None)


@contextmanager
def surveyed(
    project: Project, log: LogFile, progress: Progress
) -> Iterator[tuple[QuestionCounts, RowCounts]]:
    """Reads the whole log, and gives the counts of its questions and of its rows."""
    settings, account = project.settings(LogsSettings), RowCounts()
    with tallied(_kept(log, settings, account, progress), settings.head_traffic) as tally:
        if account.rows == account.left_out.total():
            reasons = "".join(f"; {reason}: {count:,}" for reason, count in account.left_out.items())
            remedy = "Check the file, or name the column with --column question=NAME."
            raise InputError.of("no-questions", f"contains no questions{reasons}", remedy, file=log.path)
        yield tally, account


def fetch_rows(log: LogFile, numbers: Collection[int]) -> dict[int, LogRow]:
    """Reads the log again for the rows with these numbers, counted from 0."""
    found: dict[int, LogRow] = {}
    for number, row in enumerate(log.rows()):
        if number in numbers:
            found[number] = log_row(row)
        if len(found) == len(numbers):
            return found
    raise InputError.of("changed", "shrank while it was read", "Run this on a copy.", file=log.path)


def _kept(log: LogFile, settings: LogsSettings, account: RowCounts, progress: Progress) -> Iterator[KeptRow]:
    redactor, entities = Redactor(settings.patterns), EntityCounter(settings.entities)

    @lru_cache(_CACHED_QUESTIONS)
    def features(question: str) -> tuple[int, str, str, str]:
        text = redactor.blur(question)
        wording = xxh3_64_intdigest(question_key(text).encode()) >> 1  # SQLite's integers are signed.
        return wording, text, length_of(text), entities.level(text)

    total, uncounted = 0, list[int]()
    for number, row in enumerate(map(log_row, log.rows())):
        account.rows += 1
        account.unread_times += row.time_unread
        if number and number % _ROWS_BETWEEN_REPORTS == 0:
            total = total or _line_count(log)
            progress("Reading the log", row.line, max(total, row.line))
        exchange = row.exchange
        place = (number, *_thread_names(exchange), row.position)
        fault = exchange.reason_to_skip if row.from_user else "not from a user"
        if fault or row.count == 0:
            account.leave_out(fault or "a count of 0", row.line)
            if not row.from_user:
                yield KeptRow(*place)
            continue
        if row.count is None:
            uncounted.append(row.line)
        wording, text, length, level = features(exchange.question)
        earlier = previous_question(exchange.history)[:LONGEST_QUESTION]
        before = features(earlier)[0] if exchange.history else None
        may_follow = bool(exchange.history or exchange.conversation or exchange.ticket)
        yield KeptRow(*place, wording, before, may_follow and has_topic(text), length, level, row.count or 1)
    if uncounted:
        cause = f"`count` is no number in {counted(len(uncounted), 'row')}, first on line {uncounted[0]}"
        warn_user("odd-cell", cause, "Each counts as asked once.", file=str(log.path))


def _thread_names(exchange: Exchange) -> tuple[str | None, str | None]:
    names = exchange.threads
    return names[-1] if exchange.conversation else None, names[0] if exchange.ticket else None


def _line_count(log: LogFile) -> int:
    with log.path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
