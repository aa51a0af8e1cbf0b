"""Personal data replaced by placeholders such as [PHONE_1]: one value, one placeholder."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from goldspan.core.text.numerals import half_width
from goldspan.core.text.personal_data import Hit, find_personal_data

Finder = Callable[[str], Iterable[Hit]]

PLACEHOLDER = re.compile(r"\[(\w+)_\d+\]")
# Enough to tell numbers apart, and too few to reach a country or trunk prefix.
_PHONE_DIGITS = 9


class Redactor:
    """Replaces personal data with numbered placeholders.

    Numbers values in the order met. A hash would not do: anyone can hash all phone numbers.
    """

    def __init__(self, patterns: Mapping[str, str], names: Finder | None = None) -> None:
        # With re.ASCII, \b holds beside Han characters; without it, \w matches them. Both are tried.
        self._patterns = [
            (kind.lower(), re.compile(pattern, re.ASCII), re.compile(pattern))
            for kind, pattern in patterns.items()
        ]
        self._names = names
        self._numbers: dict[str, dict[str, int]] = {}

    @property
    def replaced(self) -> dict[str, int]:
        """How many distinct values of each kind `redact` has replaced."""
        return {kind: len(values) for kind, values in sorted(self._numbers.items())}

    def blur(self, text: str) -> str:
        """A quick form for comparing texts: every placeholder is number 0, and no model is asked."""
        return _substitute(text, self._hits(text), lambda kind, value: 0)

    def redact(self, texts: Sequence[str], *, names: bool = True) -> list[str]:
        """Replaces the personal data in texts that belong together.

        A value that its wording gave away in one is replaced in all.
        """
        found = [(text, self._hits(text)) for text in texts]
        if names and self._names:
            found = [(text, [*hits, *_outside(self._names(text), hits)]) for text, hits in found]
        known = {text[hit.start : hit.end]: hit.kind for text, hits in found for hit in hits}
        return [_substitute(text, [*hits, *_repeats(text, known)], self._number) for text, hits in found]

    def reference(self, ticket: str) -> str:
        """Redacts a ticket's reference.

        It stays readable, unless it is personal data or holds an email.
        """
        found = find_personal_data(ticket)
        hits = [hit for hit in found if hit.kind == "email" or hit.end - hit.start == len(ticket)]
        return _substitute(ticket, hits, self._number)

    def _hits(self, text: str) -> list[Hit]:
        own = [
            Hit(kind, *match.span())
            for kind, ascii_only, as_written in self._patterns
            for match in (*ascii_only.finditer(half_width(text)), *as_written.finditer(text))
            if match[0]
        ]
        return own + find_personal_data(text)

    def _number(self, kind: str, value: str) -> int:
        value = half_width(value).casefold()
        if kind == "phone":
            value = re.sub(r"\D", "", value)[-_PHONE_DIGITS:]
        numbers = self._numbers.setdefault(kind, {})
        return numbers.setdefault(value if kind == "email" else re.sub(r"[\s-]", "", value), len(numbers) + 1)


def _outside(names: Iterable[Hit], hits: list[Hit]) -> Iterator[Hit]:
    """A model may take an email for a name; the pattern knows better."""
    return (name for name in names if not any(h.start <= name.start and name.end <= h.end for h in hits))


def _repeats(text: str, known: Mapping[str, str]) -> Iterator[Hit]:
    for value, kind in known.items():
        start = text.find(value) if len(value) > 1 else -1
        while start >= 0:
            end = start + len(value)
            if not _joined(text, start) and not _joined(text, end):
                yield Hit(kind, start, end)
            start = text.find(value, end)


def _joined(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _substitute(text: str, hits: list[Hit], number: Callable[[str, str], int]) -> str:
    merged: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        if merged and hit.start < merged[-1].end:
            merged[-1] = replace(merged[-1], end=max(hit.end, merged[-1].end))
        else:
            merged.append(hit)
    parts, position = [], 0
    for hit in merged:
        placeholder = f"[{hit.kind.upper()}_{number(hit.kind, text[hit.start : hit.end])}]"
        parts += [text[position : hit.start], placeholder]
        position = hit.end
    return "".join(parts) + text[position:]
