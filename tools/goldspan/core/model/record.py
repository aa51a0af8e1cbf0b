"""The base of every stored record: strict fields, canonical JSON, and errors that people can act on."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from goldspan.core.model.errors import FieldFinding, InputError


class Record(BaseModel):
    """An immutable model that refuses unknown fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    def stored(self) -> dict[str, Any]:
        """The record as it is written to a file: fixed key order, defaults left out."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: object) -> Self:
        """A validated copy with some fields changed."""
        return self.model_validate({**dict(self), **changes})


R = TypeVar("R", bound=BaseModel)


def json_line(value: object) -> str:
    """The value as one line of a JSONL file, with its line end."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False) + "\n"


def digest_of(value: object) -> str:
    """SHA-256 of a JSON value, whatever the order of its keys."""
    canonical = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def validate(
    model: type[R], value: object, *, file: object = None, line: int | None = None, within: str = ""
) -> R:
    """The record, or an InputError with a finding for each faulty field. `within` prefixes field names."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        item_id = value.get("id") if isinstance(value, dict) else None
        place = (None if file is None else str(file), line, item_id if isinstance(item_id, str) else None)
        findings = (
            FieldFinding("schema", cause, remedy, *place, field=field, quotes_value=quotes_value)
            for field, cause, remedy, quotes_value in _problems(model, error, within)
        )
        raise InputError(dict.fromkeys(findings)) from None


def did_you_mean(name: str, known: Sequence[str]) -> str:
    """A sentence that suggests the closest known name; empty if none is close."""
    close = get_close_matches(name.casefold(), known, n=1)
    close = close or [option for option in known if name and name.casefold() in option]
    return f"Did you mean `{close[0]}`? " if close else ""


def _problems(
    model: type[BaseModel], error: ValidationError, within: str
) -> Iterator[tuple[str, str, str, bool]]:
    """For each fault: the field, the cause, the remedy, and whether the cause quotes the value."""
    details = error.errors(include_url=False)
    for detail in details:
        # Pydantic puts the names of a union's members in the path. An unknown key may look like one.
        key = detail["loc"][-1:] if detail["type"] == "extra_forbidden" else ()
        above = detail["loc"][: len(detail["loc"]) - len(key)]
        path = [*(part for part in above if not re.search(r"^[A-Z]|\[|^constrained-", str(part))), *key]
        field = ".".join(map(str, [within, *path] if within else path)) or "the record"
        if detail["type"] == "extra_forbidden":
            known = _fields_at(model, path[:-1])
            remedy = f"{did_you_mean(str(path[-1]), known)}Known: {', '.join(known)}."
            yield field, f"unknown field `{field}`", remedy, False
        elif detail["type"] == "missing":
            yield field, f"`{field}` is missing", "Add it.", False
        elif detail["type"] != "too_short" or len(details) == 1:
            cause = detail["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
            given = "" if isinstance(detail["input"], dict) else f" (found {repr(detail['input'])[:60]})"
            yield field, f"`{field}`: {cause}{given}", "Correct the value.", bool(given)


def _fields_at(model: type[BaseModel], path: Sequence[str | int]) -> list[str]:
    models = [model]
    for name in path:
        kinds = [one.model_fields[str(name)].annotation for one in models if name in one.model_fields]
        models = [inner for kind in kinds for inner in _models_in(kind)] or models
    return list(dict.fromkeys(name for one in models for name in one.model_fields))


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
