"""Lists and objects inside the cells of other tools' files."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import check_nesting, parse_json
from goldspan.core.model.record import validate
from goldspan.services.tables.reader import Row

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ARRAY = re.compile(rf"\[\s*+(?:(?:{_STRING})\s*+)++\]")
_LONGEST_REPR = 2_000_000
S = TypeVar("S", bound=BaseModel)


class Shape(BaseModel):
    """The part of another tool's record that is read."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, defer_build=True)


def structured(value: Any) -> Any:
    """A cell that holds JSON or a Python repr, parsed; any other cell as it is."""
    if not isinstance(value, str) or not (text := value.strip()).startswith(("[", "{")):
        return value
    with suppress(InputError):
        return parse_json(text, None)
    if len(text) <= _LONGEST_REPR:
        if _ARRAY.fullmatch(text):  # NumPy prints no commas, and Python would join the strings.
            text = f"[{','.join(re.findall(_STRING, text))}]"
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            with warnings.catch_warnings(action="ignore"):
                parsed = ast.literal_eval(text)
            check_nesting(parsed)
            return parsed
    return value


def text_list(row: Row, name: str, separators: str = "") -> list[str]:
    """A list, or a text that is cut at the pattern `separators`."""
    value = structured(row.fields.get(name, []))
    if not isinstance(value, list):
        value = re.split(separators, row.text(name)) if separators else [row.text(name)]
    if not all(isinstance(part, str | int | None) for part in value):
        raise row.error(f"`{name}` must be a list of texts", "Correct the value.")
    return [str(part) for part in value if part is not None and str(part).strip()]


def shaped(shape: type[S], row: Row) -> S:
    """The row's fields as that shape, or an error that names the faulty one."""
    fields = {name: structured(row.fields[name]) for name in shape.model_fields if name in row.fields}
    return validate(shape, fields, file=row.file, line=row.line)
