"""Rows of a query log or a feedback file, as exchanges."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from goldspan.core.model.item import Turn
from goldspan.core.model.jsonl import parse_json
from goldspan.core.text.dates import Day, find_dates
from goldspan.core.text.fillers import is_blank_mark
from goldspan.features.logs.rules.exchanges import Exchange
from goldspan.services.tables.payloads import ROLES, answer_in, conversation, is_payload, payload, turns_of
from goldspan.services.tables.reader import Columns, Row, read_rows

EXCHANGE_COLUMNS = {
    "question": [
        *("query", "user_query", "user_question", "user_input", "prompt", "input"),
        *("问题", "用户问题", "提问", "查询", "messages", "message", "content", "text"),
    ],
    "answer": ["response", "reply", "output", "ai_response", "回答", "答案", "回复"],
    "history": ["chat_history", "历史", "对话历史"],
    "conversation": [
        *("conversation_id", "conv_id", "session_id", "session", "thread_id", "chat_id", "dialog_id"),
        *("会话", "会话id", "会话编号", "对话id"),
    ],
    "ticket": ["ticket_id", "ticket_url", "incident", "incident_id", "case_id", "工单", "工单号", "工单编号"],
}
_LOG_COLUMNS = {
    **EXCHANGE_COLUMNS,
    "speaker": ["role", "角色"],
    "turn": ["turn_index", "turn_number", "轮次"],
    "time": ["timestamp", "ts", "created_at", "datetime", "message_date", "start_time", "时间"],
    "count": ["frequency", "次数"],
}
# Not 1.200, which may be 1.2 or 1,200.
_COUNT = re.compile(r"\d+(\.00?)?|\d{1,3}([,\s]\d{3})+(\.00?)?|\d(\.\d+)?[eE]\+?\d\d?")
_NUMBER = re.compile(r"[-+]?\d[\d.,'’\seE+]*")
_LARGEST_COUNT = 10**10
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?")
_HALF_DAY = re.compile(r"[ap]m\b|[上下]午", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class LogRow:
    """One row of a query log: its exchange, its order in the conversation, and how often it was asked."""

    line: int
    exchange: Exchange
    """In a log of one message a row, a reply has an answer and no question."""
    from_user: bool
    position: float | None
    """Its turn or time, where that can be read without a guess."""
    time_unread: bool
    count: int | None
    """None where its cell holds no number."""


@dataclass(frozen=True)
class LogFile:
    """A query log or feedback file, and how to read it."""

    path: Path
    columns: Sequence[str] = ()
    """The user's FIELD=COLUMN pairs."""
    encoding: str = "utf-8"

    def rows(self, aliases: dict[str, list[str]] = _LOG_COLUMNS) -> Iterator[Row]:
        """Reads the rows from the start. `aliases` gives the other names that each field may have."""
        wanted = Columns(aliases, required=["question"]).mapped(self.columns)
        return read_rows(self.path, wanted, self.encoding)


def log_row(row: Row) -> LogRow:
    """Interprets a table's row as a row of a query log."""
    # A `role` that is no speaker, such as "manager", is the asker's job.
    speaker = ROLES.get(row.text("speaker").lower(), "user")
    exchange = exchange_of(row)
    if speaker != "user":
        reply = exchange.question if speaker == "assistant" else ""
        exchange = Exchange("", reply, (), exchange.conversation, exchange.ticket)
    when = (row.text("turn") or row.text("time")) if exchange.conversation or exchange.ticket else ""
    position = _position(when) if when else None
    time_unread = bool(when) and position is None
    return LogRow(row.line, exchange, speaker == "user", position, time_unread, _count(row))


def exchange_of(row: Row, answer_field: str = "answer") -> Exchange:
    """The row's question, answer and history. Of a list of messages, the user's last is the question."""
    threads = row.text("conversation"), row.text("ticket")
    asked, answer = payload(row, "question"), payload(row, answer_field)
    answer = (
        answer_in(answer)
        if is_payload(row, answer_field) or isinstance(answer, dict | list)
        else row.text(answer_field)
    )
    if not isinstance(asked, dict | list):
        question = row.text("question") if isinstance(asked, int | float) else answer_in(asked)
        return Exchange(question, answer, _history(row), *threads)
    messages = conversation(asked)
    last = max((n for n, turn in enumerate(messages) if turn.role == "user"), default=None)
    if last is None:
        return Exchange("", "", (), *threads)
    answer = messages[-1].content if last < len(messages) - 1 else answer
    return Exchange(messages[last].content, answer, messages[:last], *threads)


def _history(row: Row) -> tuple[Turn, ...]:
    value = row.fields.get("history") or []
    if isinstance(value, str):
        if is_blank_mark(value):
            return ()
        value = parse_json(value, row.file, row.line) if value.lstrip().startswith("[") else [value]
    if (turns := turns_of(value)) is None:
        remedy = 'Write it as [{"role": "user", "content": "..."}], or as [question, answer] pairs.'
        raise row.error("`history` is not a list of messages", remedy)
    return turns


def _count(row: Row) -> int | None:
    """None for a cell that holds no number. A number that may be meant in another way is an error."""
    if not (written := row.text("count")):
        return 1
    if not _NUMBER.fullmatch(written):
        return None
    count = float(re.sub(r"[,\s]", "", written)) if _COUNT.fullmatch(written) else -1.0
    if not (count.is_integer() and 0 <= count <= _LARGEST_COUNT):
        remedy = "Write it in plain digits, or rename a column that means something else."
        raise row.error("`count` is not a whole number", remedy)
    return int(count)


def _position(written: str) -> float | None:
    with suppress(ValueError):
        return float(written)
    with suppress(ValueError):
        moment = datetime.datetime.fromisoformat(written)
        return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
    match find_dates(written), _CLOCK.search(written):
        case [Day(int() as year, int() as month, int() as day)], clock:
            seconds = datetime.datetime(year, month, day, tzinfo=datetime.UTC).timestamp()
            if clock is None:
                return seconds
            hour = int(clock[1])
            if half := _HALF_DAY.search(written):
                hour = hour % 12 + 12 * (half[0].lower() in ("pm", "下午"))
            return seconds + 3600 * hour + 60 * int(clock[2]) + float(clock[3] or 0)
    return None
