"""Speaking to an endpoint that has a request and a reply of its own."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.item import Item
from goldspan.core.model.record import did_you_mean
from goldspan.core.model.run import Reply
from goldspan.core.text.messages import quoted
from goldspan.features.evaluate.rules.cautions import caution
from goldspan.features.evaluate.settings import RunSettings
from goldspan.services.repository.project import PARAMS

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ERROR_TEXT = jmespath.compile("error.message || error || (code && message)")
_NAMES = ("id", "question", "history", "messages", "asker", "role", "scopes")


class FieldMapping:
    """Builds a request's body from `run.request`, and reads a reply by the paths in `run.reply`."""

    def __init__(self, settings: RunSettings) -> None:
        self._template = settings.request
        self._paths = {name: _compiled(name, path) for name, path in settings.reply.items()}
        if self._template is not None:
            used = _placeholders(self._template)
            for name in sorted(used.difference(_NAMES)):
                remedy = f"{did_you_mean(name, _NAMES)}Known: {', '.join(_NAMES)}."
                raise InputError.of(
                    "schema", f"`run.request` has the unknown {{{name}}}", remedy, file=PARAMS
                )
            if not used & {"question", "messages"}:
                remedy = 'Write "{question}" or "{messages}" as a value, with the quotation marks.'
                raise InputError.of("schema", "`run.request` never sends the question", remedy, file=PARAMS)

    def body(self, request: dict[str, Any]) -> object:
        """Gives what is posted for one question."""
        if self._template is None:
            return request
        messages = [*request["history"], {"role": "user", "content": request["question"]}]
        asker = request["asker"] or {"role": None, "scopes": []}
        return _filled(self._template, request | asker | {"messages": messages})

    def reply(self, body: object) -> object:
        """Gives a line of the run. Raises ValueError where the body has no `retrieved` at its path."""
        if not self._paths:
            return body
        found = {name: path.search(body) for name, path in self._paths.items()}
        if found.get("retrieved", ()) is None:
            has = f"has the fields {', '.join(body)}" if isinstance(body, dict) else "is no object"
            said = _ERROR_TEXT.search(body)
            has += f" and says {quoted(said)}" if isinstance(said, str) else ""
            raise ValueError(f"`run.reply.retrieved` finds nothing in the reply, which {has}")
        return (body if isinstance(body, dict) else {}) | found


def empty_fields(settings: RunSettings, replies: Collection[Reply]) -> Iterator[Finding]:
    """Warns of each path that found nothing in any reply, as a misspelled one does."""
    for name, path in settings.reply.items():
        if all(getattr(reply, name) in (None, []) for reply in replies):
            cause = f"`run.reply.{name}` found nothing in any reply"
            yield Finding("empty-field", cause, f"Check the path `{path}`.", PARAMS, severity="warning")


def unsent_fields(settings: RunSettings, items: Collection[Item]) -> Iterator[Finding]:
    """Warns of items whose earlier turns or asker the request has no place for."""
    if settings.request is None:
        return
    used = _placeholders(settings.request)
    for field, names in (("history", {"history", "messages"}), ("asker", {"asker", "role", "scopes"})):
        ids = [] if used & names else [item.id for item in items if getattr(item, field)]
        remedy = (
            f'They may fail for that reason. If the application takes it, put "{{{field}}}" in `run.request`.'
        )
        yield from caution("unsent-field", f"asked without the {field}", ids, remedy)


def _compiled(name: str, path: str) -> Any:
    try:
        return jmespath.compile(path)
    except JMESPathError:
        remedy = "Write a JMESPath, such as `data.answer` or `sources[].text`."
        raise InputError.of("schema", f"`run.reply.{name}` is not a path", remedy, file=PARAMS) from None


def _placeholders(value: object) -> set[str]:
    if isinstance(value, str):
        return {named[1]} if (named := _PLACEHOLDER.fullmatch(value)) else set()
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {name for part in parts for name in _placeholders(part)}


def _filled(value: object, fields: Mapping[str, object]) -> object:
    if isinstance(value, dict):
        return {key: _filled(part, fields) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, fields) for part in value]
    named = _PLACEHOLDER.fullmatch(value) if isinstance(value, str) else None
    return fields[named[1]] if named else value
