"""A text file of the user's, line by line or whole, within the limits."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import parse_json

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_REMEDY = "Save it as UTF-8, or name its encoding with --encoding, such as gb18030, cp1252 or utf-16."


def read_lines(path: Path, encoding: str = "utf-8", longest: int = limits.LINE_BYTES) -> Iterator[str]:
    """Yields a file's lines, with no BOM and with LF line ends."""
    try:
        codecs.lookup(encoding)
        file = path.open(encoding=encoding, errors="surrogateescape")
    except LookupError:
        raise InputError.of("encoding", f"`{encoding}` is not a text encoding", _REMEDY) from None
    number = 1
    with file:
        try:
            while line := file.readline(longest + 1):
                if len(line) > longest:
                    raise limits.line_too_long(path, number, longest)
                if "\0" in line or (not line.isascii() and _NOT_TEXT.search(line)):
                    raise UnicodeError
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise InputError.of(
                "encoding", f"is not {encoding} text", _REMEDY, file=path, line=number
            ) from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    """Reads a whole file as `read_lines` does."""
    if path.stat().st_size > limits.FILE_BYTES:
        raise limits.file_too_large(path, limits.FILE_BYTES)
    return "".join(read_lines(path, encoding, limits.FILE_BYTES))


def read_json(path: Path, encoding: str = "utf-8") -> Any:
    """Reads a file that holds one JSON value."""
    return parse_json(read_text(path, encoding), path)
