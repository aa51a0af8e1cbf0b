"""JSON and JSONL, as decoded values: a `key: value` line for each field, and a blank line between records.

Keys and values are list items. A value is nested under its keys and under the fields that name its record,
so these are its context, as a header and a row's name are a cell's.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from goldspan.core.documents.model import Block, Document, TextRun
from goldspan.core.documents.source import OR_EXCLUDE, DocumentFile
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import numbered_lines, parse_json, parse_line

_NAME_KEY = re.compile(r"(?i)q|question|query|title|name|term|subject|status|state|问题?|标题|名称|状态")
_ID_KEY = re.compile(r"(?i)(.*[-_])?(id|uuid|index)|序号|编号")
_DIGIT = re.compile(r"\d")
_LONGEST_NAME = 80
_MOST_NAMES = 5
# A Markdown heading, or the lines up to the next blank line or heading.
_PARAGRAPH = re.compile(r"(#{1,6}) [^\n]*|\S[^\n]*(?:\n(?!#{1,6} )[^\S\n]*\S[^\n]*)*")
_BELOW_HEADINGS = 7


class _Part(NamedTuple):
    """A key or a value, with the white space or bullet that is written before it."""

    before: str
    words: str
    level: int


def read_text(file: DocumentFile) -> str:
    """Returns the text alone, which is much quicker than `read`."""
    return _text(_parts(file))


def read(file: DocumentFile) -> Document:
    """Reads a JSON or JSONL file."""
    parts = _parts(file)
    text, at, blocks = _text(parts), 0, list[Block]()
    for before, words, level in parts:
        at += len(before)
        depth = 0
        for paragraph in _PARAGRAPH.finditer(words):
            run = TextRun(at + paragraph.start(), at + paragraph.end(), paragraph[0])
            rank = len(paragraph[1] or "")
            blocks.append(Block("item", (run,), level + (rank - 1 if rank else depth)))
            depth = _BELOW_HEADINGS if rank else depth
        at += len(words)
    return Document(text, tuple(blocks))


def _text(parts: Iterable[_Part]) -> str:
    text = "".join([part.before + part.words for part in parts])
    return text and text + "\n"


def _parts(file: DocumentFile) -> list[_Part]:
    most = 2 * limits.DOCUMENT_VALUES  # Most values have a key.
    parts = list(islice(_walk(_value(file), "", "", 1), most + 1))
    if len(parts) > most:
        raise file.too_many_values()
    return parts


def _value(file: DocumentFile) -> Any:
    text = file.text()
    try:
        if file.suffix == "json" and text.strip():
            return parse_json(text, file.path)
        return [parse_line(line, file.path, number) for number, line in numbered_lines(text)]
    except InputError as error:
        remedy = f"Fix it (a file with one record on each line must end in .jsonl), {OR_EXCLUDE}"
        raise InputError(replace(finding, remedy=remedy) for finding in error.findings) from None


def _walk(value: Any, before: str, indent: str, level: int) -> Iterator[_Part]:
    if isinstance(value, dict):
        yield from _fields(value, before, indent, level)
    elif isinstance(value, list):
        for number, entry in enumerate(value):
            gap = "\n\n" if isinstance(entry, dict | list) else "\n"
            start = gap + indent if number else before
            if isinstance(entry, list):
                # Like a table's row, an inner list is named by what stands first in it.
                yield from _walk(entry[:1], start, indent, level)
                yield from _walk(entry[1:], f"\n{indent}  ", indent + "  ", level + 1)
            else:
                yield from _walk(entry, start, indent, level)
    elif isinstance(value, str):
        yield _Part(before, value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ").strip(), level)
    else:
        yield _Part(before, json.dumps(value), level)


def _fields(record: dict[str, Any], before: str, indent: str, level: int) -> Iterator[_Part]:
    """A record's fields in their order, except that those which name it come first."""
    names = _naming_keys(record)
    for key in (*names, *(key for key in record if key not in names)):
        value = record[key]
        yield _Part(before, " ".join(key.split()) + ":", level)
        nested = isinstance(value, dict | list)
        yield from _walk(value, f"\n{indent}  " if nested else " ", indent + "  ", level + 1)
        level += 2 * (key in names)
        before = "\n" * (1 + (nested and not indent and not names)) + indent


def _naming_keys(record: dict[str, Any]) -> list[str]:
    """The keys that name a record: a title, question or status, and the short texts at its start."""
    fields = [(key, value) for key, value in record.items() if not _ID_KEY.fullmatch(key)]
    found = [key for key, value in fields if isinstance(value, str) and _NAME_KEY.fullmatch(key)]
    for number, (key, value) in enumerate(fields[:_MOST_NAMES]):
        short = isinstance(value, str | int) and 0 < len(str(value)) <= _LONGEST_NAME
        if key not in found and short and not ((number or found) and _DIGIT.search(str(value))):
            found.append(key)
    return found[:_MOST_NAMES]
