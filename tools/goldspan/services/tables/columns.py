"""Matching the columns of users' files to fields, whatever their letter case and separators."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from goldspan.core.model.errors import InputError
from goldspan.core.model.record import did_you_mean

_NOTE = re.compile(r"(?<=\S)\s*\([^)]*\)\s*$")


def column_key(name: str) -> str:
    """Reduces a column's name to what is compared.

    `Ground-truth answer (optional)` and `groundTruthAnswer` have one key.
    """
    return re.sub(r"[\W_]+", "", _NOTE.sub("", unicodedata.normalize("NFKC", name[:200]))).casefold()


@dataclass(frozen=True)
class Columns:
    """The fields that a table may have, and the names that their columns go by."""

    aliases: Mapping[str, Sequence[str]]
    """From a field to the other names of its column, best first. `a.b` is key `b` of object `a`."""
    required: Sequence[str] = ()
    """A file that lacks one of these columns is refused. A single row may still leave it empty."""
    chosen: Mapping[str, str] = field(default_factory=dict)
    """The user's own mapping, which replaces a field's aliases."""
    mappable: bool = False
    """Whether the command takes --column."""

    def mapped(self, pairs: Iterable[str]) -> Self:
        """Adds the user's `FIELD=COLUMN` pairs. A field may go by any of its names."""
        fields = {
            column_key(alias): name for name in reversed([*self.aliases]) for alias in self.aliases[name]
        }
        fields |= {column_key(name): name for name in self.aliases}
        chosen = {}
        for pair in pairs:
            name, _, column = (part.strip() for part in pair.partition("="))
            if column_key(name) not in fields or not column:
                known = [one for one in self.aliases if not one[-1].isdigit()]
                remedy = f"{did_you_mean(name, known)}Fields: {', '.join(known)}."
                raise InputError.of("usage", f"`{pair}` is not FIELD=COLUMN", remedy)
            chosen[fields[column_key(name)]] = column
        return replace(self, chosen=chosen, mappable=True)

    def match(self, header: Iterable[str]) -> dict[str, list[str]]:
        """From each field that is present to its column; to several, where their names are alike."""
        free: dict[str, list[str]] = {}
        for column in header:
            free.setdefault(column_key(column), []).append(column)
        found = {}
        for name in dict.fromkeys([*self.chosen, *self.aliases]):
            if key := next((key for key in map(column_key, self._names(name)) if key in free), None):
                alike = free.pop(key)
                found[name] = [column for column in alike if column == self.chosen.get(name)] or alike
        return found

    def missing(self, found: Iterable[str]) -> list[str]:
        """Lists the required or chosen fields that are not among `found`."""
        return [name for name in dict.fromkeys([*self.required, *self.chosen]) if name not in found]

    def refusal(self, file: object, header: Sequence[str]) -> InputError:
        """Builds the error for a header that lacks a column."""
        name = [*self.missing(self.match(header)), *self.aliases][0]
        seen = ", ".join(column[:40] for column in header[:20] if column)
        remedy = f"Give the column one of these names: {', '.join(self._names(name))}."
        if self.mappable:
            remedy += f" Or say which it is: --column {name}=COLUMN."
        return InputError.of("no-column", f"has no `{name}` column (found: {seen})", remedy, file=file)

    def _names(self, name: str) -> Sequence[str]:
        return [self.chosen[name]] if name in self.chosen else [name, *self.aliases[name]]
