"""The result of `check` as text, as Markdown, and as GitHub's annotations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from goldspan.core.model.errors import Finding
from goldspan.core.text.messages import counted
from goldspan.features.check.check import CheckResult
from goldspan.features.check.render_changes import change_sections
from goldspan.services.terminal.markdown import OwnMessage, escaped
from goldspan.services.terminal.sections import ReportSection, as_markdown, as_text, one_line

_ON_BASE = "Already on the base, so these do not fail this change"
_ANNOTATED = 10
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def check_text(result: CheckResult) -> str:
    """The changes, findings and verdict, for the terminal."""
    inherited = result.on_base and f"{_ON_BASE}:\n{findings_text(result.on_base)}"
    parts = [as_text(list(change_sections(result.changes))), inherited or "", findings_text(result.findings)]
    return "\n\n".join(filter(None, [*parts, _verdict(result)]))


def findings_text(findings: Iterable[Finding]) -> str:
    """Each finding on one line, with its remedy below."""
    return "\n".join(
        f"{one_line(str(replace(one, remedy='')).rstrip())}\n  {one_line(one.remedy)}" for one in findings
    )


def check_markdown(result: CheckResult) -> str:
    """The verdict, findings and changes, for a pull request's comment."""
    sections = [
        *_table("Findings", result.findings),
        *change_sections(result.changes),
        *_table(_ON_BASE, result.on_base),
    ]
    return "\n\n".join(filter(None, ["## goldspan check", escaped(_verdict(result)), as_markdown(sections)]))


def _table(title: str, findings: Sequence[Finding]) -> list[ReportSection]:
    header = ["severity", "code", "where", "item", "finding", "remedy"]
    rows = [
        [
            one.severity,
            one.code,
            f"{one.file}:{one.line or 1}",
            one.item_id or "",
            OwnMessage(one.message),
            OwnMessage(one.remedy),
        ]
        for one in findings
    ]
    return [ReportSection(title, header, rows)] if rows else []


def check_github(result: CheckResult, prefix: str) -> str:
    """The findings as GitHub's annotations.

    `prefix` leads from the top of the git work tree, where GitHub's paths start, to the repository.
    """
    lines = []
    for one in result.findings:
        place = {"file": prefix + (one.file or ""), "line": str(one.line or 1), "title": one.code}
        properties = ",".join(f"{name}={value.translate(_IN_PROPERTY)}" for name, value in place.items())
        # The log shows the message alone, and is the only place for those that GitHub does not annotate.
        where = f"{place['file']}:{place['line']}: {one.item_id + ': ' if one.item_id else ''}"
        message = f"{where}{one.message}\n{one.remedy}"
        lines.append(f"::{one.severity} {properties}::{message.translate(_IN_MESSAGE)}")
    if max(Counter(one.severity for one in result.findings).values(), default=0) > _ANNOTATED:
        lines.append(
            f"GitHub marks only {_ANNOTATED} errors and {_ANNOTATED} warnings. This log has them all."
        )
    return "\n".join([*lines, _verdict(result)])


def _verdict(result: CheckResult) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    found = (
        ", ".join(counted(count, severity) for severity, count in sorted(counts.items())) or "nothing found"
    )
    notes = [f"{'Passed' if result.passed else 'Failed'}: {counted(result.items, 'item')}, {found}."]
    if result.upgrades:
        notes.append("This change upgrades the format, and was compared with the base as upgraded.")
    if result.on_base:
        notes.append(f"{counted(len(result.on_base), 'finding')} already on the base.")
    if result.not_examined:
        notes.append(
            f"Not examined, as this change cannot affect them: {counted(result.not_examined, 'item')}."
        )
    return " ".join(notes)
