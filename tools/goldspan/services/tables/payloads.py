"""Questions and answers inside what an application was sent and gave back, as Langfuse records them."""

import re
from contextlib import suppress
from typing import Any

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Turn
from goldspan.core.model.jsonl import parse_json
from goldspan.services.tables.columns import column_key
from goldspan.services.tables.reader import Row

# In a CSV file, and in some JSON exports, the cells of these columns are JSON themselves.
_JSON_COLUMNS = ("input", "output", "expectedoutput", "messages")
_OBJECTS = re.compile(r"""\s*\[?\s*\{\s*["']""")
# Python's `@observe` records a call as `args` and `kwargs`.
_ASKING = (
    "question",
    "query",
    "user_input",
    "messages",
    "input",
    "message",
    "prompt",
    "text",
    "kwargs",
    "args",
)
_ANSWERING = ("answer", "response", "output", "result", "content", "text", "message", "choices", "messages")
ROLES = {
    **dict.fromkeys(("user", "human", "customer", "用户", "客户"), "user"),
    **dict.fromkeys(
        ("assistant", "ai", "bot", "gpt", "model", "agent", "客服", "助手", "机器人"), "assistant"
    ),
    **dict.fromkeys(("system", "developer", "tool", "function"), "system"),
}


def is_payload(row: Row, field: str) -> bool:
    """Whether the field is read from a column that a tracing tool fills with JSON."""
    return column_key(row.columns.get(field, "")) in _JSON_COLUMNS


def payload(row: Row, field: str) -> Any:
    """A field's value, parsed where it is JSON in such a column."""
    value = row.fields.get(field, "")
    if (
        isinstance(value, str)
        and value.lstrip().startswith(("[", "{", '"', "null"))
        and is_payload(row, field)
    ):
        with suppress(InputError):
            value = parse_json(value, None)
        if isinstance(value, str) and _OBJECTS.match(value):  # An application may have logged it as a string.
            try:
                return parse_json(value, None)
            except InputError:  # It was cut short. As text, it would show the system prompt.
                return {}
    return value


def conversation(value: Any) -> tuple[Turn, ...]:
    """The turns in a question, a list of messages, or an object that holds one. Empty if none is found."""
    if isinstance(value, dict) and _messages(value) is None:
        inner = [value[key] for key in _ASKING if key in value] or ([*value.values()] * (len(value) == 1))
        # Of a call's arguments, the first is the question and the others are options.
        inner = [
            one[0] if one and one is value.get("args") and isinstance(one, list) else one for one in inner
        ]
        earlier = turns_of(value.get("history") or value.get("chat_history") or []) or ()
        return next(((*earlier, *turns) for turns in map(conversation, inner) if turns), ())
    return turns_of(value if isinstance(value, list) else [value]) or ()


def answer_in(value: Any) -> str:
    """The text of an answer, which may stand in an object or in the last of some messages."""
    if isinstance(value, dict):
        return next(filter(None, (answer_in(value.get(key)) for key in _ANSWERING)), "")
    if isinstance(value, list):
        return answer_in(value[-1]) if value and isinstance(value[-1], dict) else ""
    return "" if value is None else str(value).strip()


def turns_of(entries: Any) -> tuple[Turn, ...] | None:
    """What user and assistant said, without system prompts and tool calls. None if it is no list of turns."""
    messages = [_messages(entry) for entry in entries] if isinstance(entries, list) else [None]
    if None in messages:
        return None
    said = (message for entry in messages for message in entry or () if message[0] != "system")
    return tuple(
        Turn.model_validate({"role": role, "content": text.strip()}) for role, text in said if text.strip()
    )


def _messages(entry: Any) -> list[tuple[str, str]] | None:
    match entry:
        case str():
            return [("user", entry)]
        case [str() as question, str() | None as answer]:
            return [("user", question), ("assistant", answer or "")]
        case {"role": str() as role} if role.lower() in ROLES and not entry.keys() & {"question", "query"}:
            return _message(role, entry.get("content"))
        case {"type": str() as role, "content": content} if role.lower() in ROLES:  # LangChain's form.
            return _message(role, content)
    return None


def _message(role: str, content: Any) -> list[tuple[str, str]] | None:
    if isinstance(content, list):  # Parts, of which some are images.
        content = "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return [(ROLES[role.lower()], content or "")] if isinstance(content or "", str) else None
