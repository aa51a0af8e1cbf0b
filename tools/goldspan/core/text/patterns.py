"""Regular expressions that cost nothing until they are used, and little where they cannot match."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

from pydantic_core import SchemaValidator, core_schema

# What the two engines read differently is made more lenient for the screen. It may let too much through.
_LENIENT = {r"\b": "", r"\w": r"\S", r"\s": r"[\s\x1c-\x1f]"}
_ESCAPE = re.compile(r"\\.")
# Only Python takes these for forms of "i" where letter case is ignored.
_TURKISH_I = "[İı]"


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Compiles a pattern when one of its methods is first used. Large ones would slow every start."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self._given = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that this is not called again.
        setattr(self, name, value := getattr(re.compile(*self._given), name))
        return value


class ScreenedPattern:
    """A pattern for words that are rare in long text. It gives what `re` gives.

    Python tries every alternative at every character. Pydantic's engine reads the text once, dozens of times
    faster, but only says whether there is a match, and knows neither lookarounds nor negated `\\w` and `\\s`.
    """

    def __init__(self, pattern: str) -> None:
        self._pattern, self._exact = pattern, lazy_pattern(pattern)

    def may_match(self, text: str) -> bool:
        """Asks the quick engine alone, which lets a little too much through."""
        return self._screen.isinstance_python(text)

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        """Finds the first match."""
        return self._exact.search(text, start) if self.may_match(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        """Finds all matches."""
        return self._exact.finditer(text) if self.may_match(text) else iter(())

    def remove(self, text: str) -> str:
        """Returns the text without its matches."""
        return self._exact.sub("", text) if self.may_match(text) else text

    @cached_property
    def _screen(self) -> SchemaValidator:
        lenient = _ESCAPE.sub(lambda escape: _LENIENT.get(escape[0], escape[0]), self._pattern)
        pattern = f"{lenient}|{_TURKISH_I}" if self._pattern.startswith("(?i") else lenient
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
