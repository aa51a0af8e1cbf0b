"""Findings, and the error that carries them to the user."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

Severity = Literal["error", "warning"]
_MOST_FINDINGS = 20


@dataclass(frozen=True)
class Finding:
    """One fault or warning: what is wrong, where, and what to do about it."""

    code: str
    message: str
    remedy: str
    file: str | None = None
    line: int | None = None
    item_id: str | None = None
    severity: Severity = "error"

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        lead = "".join(f"{part}: " for part in (place, self.severity, self.item_id) if part)
        return f"{lead}{self.message} [{self.code}]\n  {self.remedy}"


@dataclass(frozen=True, kw_only=True)
class FieldFinding(Finding):
    """A fault in one field of a record or of the settings."""

    field: str
    """Its dotted name."""
    quotes_value: bool
    """Whether the message repeats what the field holds, which may be secret."""


def first_findings(findings: Sequence[Finding]) -> Sequence[Finding]:
    """Keeps the first findings and counts the rest.

    For a file that a program wrote, in which one fault tends to repeat on every line.
    """
    if len(findings) <= _MOST_FINDINGS:
        return findings
    last, more = findings[-1], len(findings) - _MOST_FINDINGS
    rest = Finding(last.code, f"and {more:,} more", "Fix those above first.", last.file)
    return [*findings[:_MOST_FINDINGS], rest]


class InputError(Exception):
    """Bad input or set-up that the user can fix. The command line exits 2."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    @classmethod
    def of(
        cls,
        code: str,
        message: str,
        remedy: str,
        *,
        file: object = None,
        line: int | None = None,
        item_id: str | None = None,
    ) -> Self:
        """An error with a single finding."""
        return cls([Finding(code, message, remedy, None if file is None else str(file), line, item_id)])

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class InputWarning(UserWarning):
    """Something that the user must hear of, though the work goes on. The command line prints it."""


def warn_user(code: str, message: str, remedy: str, *, file: str | None = None) -> None:
    """Issues an `InputWarning`, from a shared step that has no say in its command's result."""
    warnings.warn(str(Finding(code, message, remedy, file, severity="warning")), InputWarning, stacklevel=2)


def raise_if_any(findings: Sequence[Finding]) -> None:
    """Raises the findings as one `InputError`, unless there are none."""
    if findings:
        raise InputError(findings)
