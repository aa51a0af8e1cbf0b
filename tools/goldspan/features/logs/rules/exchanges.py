"""A question that a user asked, and what logs and bad cases share in making an item of it."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from goldspan.core.model.item import Item, Turn, generated_id
from goldspan.core.splitting.groups import Groups
from goldspan.core.text.fillers import is_small_talk, is_total_label
from goldspan.core.text.keywords import question_key
from goldspan.core.text.redaction import Redactor

LONGEST_QUESTION = 4000
"""Characters. Past this it is a pasted document."""
HISTORY_TURNS = 10
_OPEN_THREADS = 10_000


@dataclass(frozen=True, slots=True)
class Exchange:
    """A user's question, with the system's answer and the conversation that it belongs to."""

    question: str
    answer: str = ""
    history: tuple[Turn, ...] = ()
    conversation: str = ""
    ticket: str = ""

    @property
    def threads(self) -> list[str]:
        """The groups of its ticket and conversation. Hashed, as an id may be an account's name."""
        return [_thread(name) for name in (self.ticket, self.conversation) if name]

    @property
    def fault(self) -> str | None:
        """Why the question cannot become an item; None if it can."""
        if len(self.question) > LONGEST_QUESTION:
            return f"longer than {LONGEST_QUESTION:,} characters"
        return None if any(map(str.isalnum, self.question)) else "no question"

    @property
    def reason_to_skip(self) -> str | None:
        """Why a file's row with this exchange is left out; None if it asks something."""
        if is_total_label(self.question):
            return "a row of totals"
        return "a greeting or thanks" if is_small_talk(self.question) else self.fault


@lru_cache(_OPEN_THREADS)
def _thread(name: str) -> str:
    return f"thread-{generated_id(name.casefold())}"


def previous_question(history: Sequence[Turn]) -> str:
    """The user's last turn in a history; empty if there is none."""
    return next((turn.content for turn in reversed(history) if turn.role == "user"), "")


def identity(asked: Exchange | Item) -> tuple[str, str]:
    """The keys of the question and of the one before it, which tell follow-ups apart."""
    return question_key(asked.question), question_key(previous_question(asked.history))


def redacted(exchange: Exchange, redactor: Redactor, *more: str) -> tuple[Exchange, list[str]]:
    """Redacts an exchange together with further texts that go with it, and returns both."""
    history = exchange.history[-HISTORY_TURNS:]
    texts = redactor.redact([*(turn.content for turn in history), exchange.question, exchange.answer, *more])
    turns = tuple(Turn(role=turn.role, content=text) for turn, text in zip(history, texts, strict=False))
    question, answer, *rest = texts[len(history) :]
    return replace(exchange, question=question, answer=answer, history=turns), rest


def draft(exchange: Exchange, **fields: object) -> Item:
    """An item for a redacted exchange, whose id is the same in every run and from every source."""
    defaults = {
        "id": generated_id("asked", *identity(exchange)),
        "question": exchange.question,
        "history": exchange.history,
        "status": "draft",
        "created_at": datetime.date.today().isoformat(),
    }
    return Item.model_validate(defaults | fields)


def shared_groups(threads: Sequence[Sequence[str]], existing: Iterable[Item]) -> list[str | None]:
    """A group for each new item, given its threads. Items that share one, old or new, share the group."""
    groups, new = Groups[str](), {name for names in threads for name in names}
    root = groups.root
    for names in threads:
        for one, other in pairwise(names):
            groups.join(*sorted((root(one), root(other))))
    in_use: dict[str, str] = {}
    for item in existing:
        recorded = item.provenance.get("threads")
        for name in map(str, recorded) if isinstance(recorded, list) else ():
            if item.group and name in new:
                in_use.setdefault(root(name), item.group)
    return [in_use.get(root(names[0]), root(names[0])) if names else None for names in threads]
