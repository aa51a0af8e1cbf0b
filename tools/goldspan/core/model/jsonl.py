"""JSON and JSONL, with errors that name the line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NoReturn

from goldspan.core.model import limits
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.record import R, validate

_MERGE_MARKER = re.compile(r"(<{7}|={7}|>{7}|\|{7})(\s|$)")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def decode(data: bytes, file: object, encoding: str = "utf-8", remedy: str = "Save it as UTF-8.") -> str:
    """The text with no BOM and LF line ends."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError.of("encoding", f"is not {encoding} text", remedy, file=file, line=line) from None
    if "\0" in text:
        raise InputError.of("encoding", f"contains NUL bytes, so is not {encoding} text", remedy, file=file)
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def parse_json(text: str, file: object, line: int | None = None) -> Any:
    """One JSON value. `line` is where it stands in a JSONL file."""
    try:
        value = _DECODER.decode(text)
        if text.count("[") + text.count("{") > limits.NESTING:
            check_nesting(value)
        if _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        cause, line = f"not valid JSON: {error.msg} at column {error.colno}", line or error.lineno
    except RecursionError:
        cause = f"nested more than {limits.NESTING} levels deep"
    except UnicodeEncodeError:
        cause = "contains half of a surrogate pair, which is no character"
    except ValueError as error:
        cause = str(error)
    else:
        return value
    remedy = "Fix the JSON. In a JSONL file each record is on one line."
    raise InputError.of("json", cause, remedy, file=file, line=line)


def check_nesting(value: object) -> None:
    """Raises RecursionError if the value is nested deeper than the limit."""
    level = [value]
    for _ in range(limits.NESTING + 1):
        containers = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        if not (level := [inner for container in containers for inner in container]):
            return
    raise RecursionError


def strings_in(value: object) -> Iterator[str]:
    """Every string in a value, at any depth. Keys are left out."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)


def parse_line(text: str, file: object, line: int) -> Any:
    """The JSON value of one line of a JSONL file. Refuses an overlong line and a merge marker."""
    if len(text) > limits.LINE_BYTES:
        raise limits.line_too_long(file, line, limits.LINE_BYTES)
    if _MERGE_MARKER.match(text):
        remedy = "Keep the right lines of the two branches, and delete the markers."
        raise InputError.of("merge-marker", "a leftover merge marker", remedy, file=file, line=line)
    return parse_json(text, file, line)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number from 1."""
    # Not splitlines(): U+2028 may stand inside a JSON string.
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def parse_records(model: type[R], data: bytes, file: object) -> tuple[list[tuple[int, R]], list[Finding]]:
    """The sound records with their lines, and a finding for every fault."""
    records: list[tuple[int, R]] = []
    findings: list[Finding] = []
    try:
        text = decode(data, file)
    except InputError as error:
        return [], list(error.findings)
    for number, line in numbered_lines(text):
        try:
            records.append((number, validate(model, parse_line(line, file, number), file=file, line=number)))
        except InputError as error:
            findings += error.findings
    return records, findings


def _no_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError(f"the key `{Counter(key for key, _ in pairs).most_common(1)[0][0]}` appears twice")
    return value


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


_DECODER = json.JSONDecoder(object_pairs_hook=_no_repeated_keys, parse_constant=_no_constant)
