"""Markdown for GitHub, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

_SPECIAL = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
# Mentions, issue numbers, addresses and emoji names, which GitHub acts on even when they are escaped.
# A metric such as recall@10 is none of them.
_LIVE = re.compile(r"(?i)(?<![a-z])@|@(?!\d+(?: |$))|#(?=\d)|:(?=//)|\bwww(?=\.)|\bgh(?=-\d)|:(?=[a-z_+]+:)")
_CODE = re.compile(r"(?<![`\\])(`[\w-][\w .=/-]*`)(?!`)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LONGEST_CELL = 400


class OwnMessage(str):
    """A message of ours, in which a plain name or command between backticks is shown as code."""


def escaped(text: str) -> str:
    """Makes text safe and short enough for the inside of a line or of a table's cell."""
    if isinstance(text, OwnMessage) and len(text) <= _LONGEST_CELL:
        parts = _CODE.split(" ".join(text.split()))
        return "".join(part if number % 2 else inert(part) for number, part in enumerate(parts))
    text = " ".join(text.split())
    text = text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
    return inert(text)


def inert(text: str) -> str:
    """Escapes all that Markdown or GitHub would act on."""
    return _LIVE.sub("\\g<0>\u200b", _SPECIAL.sub(r"\\\g<0>", text.translate(_ENTITIES)))


def table(header: Sequence[str], rows: Iterable[Sequence[str]], room: int) -> str:
    """Renders a table. Rows that do not fit in `room` characters are counted and left out."""
    lines, rows = [f"| {' | '.join(map(inert, header))} |", "|---" * len(header) + "|"], list(rows)
    for number, row in enumerate(rows):
        line = f"| {' | '.join(map(escaped, row))} |"
        if (room := room - len(line)) < 0:
            lines += ["", f"Rows left out: {len(rows) - number:,}. `--format text` has them all."]
            break
        lines.append(line)
    return "\n".join(lines)
