"""The summary of a change, as sections."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from goldspan.core.model.verdict import HOLDING
from goldspan.core.text.messages import counted, first_few
from goldspan.features.check.rules.changes import ItemChange, Kind, Shift
from goldspan.features.check.rules.effects import Effect, headline
from goldspan.features.check.summary import Summary
from goldspan.services.terminal.sections import ReportSection
from goldspan.services.testset.files import DEFAULT_TESTSET

_OWN_COLUMN = ("question", "ground_truth_answer", "evidence")


def change_sections(summaries: Sequence[Summary]) -> Iterator[ReportSection]:
    """Lays out each testset's summary as the sections of a report."""
    for summary in summaries:
        lead = "" if summary.testset == DEFAULT_TESTSET and len(summaries) == 1 else f"{summary.testset}: "
        yield from (section._replace(title=lead + section.title) for section in _sections(summary))


def _sections(summary: Summary) -> Iterator[ReportSection]:
    if summary.releases:
        yield ReportSection("Releases", ["change"], [[line] for line in summary.releases])
    if summary.causes:
        rows = [
            [one.label, f"{len(one.items):,}: {first_few(one.items)}", f"{one.changed_answers:,}", one.id]
            for one in summary.causes
        ]
        title = f"{counted(len(rows), 'change sends', 'changes send')} several items to review"
        yield ReportSection(title, ["change", "items", "answers that probably change", "cause"], rows)
    if summary.documents:
        affected = headline(summary.effects, {one.id for one in summary.new_text})
        title = f"{counted(summary.documents, 'document')} changed. {affected}"
        header = ["item", "outcome", "question", "answer", "old evidence", "new evidence", "why"]
        yield ReportSection(
            title, header, [row for effect in summary.effects for row in _effect_rows(effect)]
        )
    if summary.new_text:
        outcomes = {"conflict": "needs review", "lead": "to be read"}
        rows = [
            [
                one.id,
                one.question,
                f"corpus/{one.doc_id}:{one.line}",
                one.text,
                f"{outcomes[one.kind]}: {one.reason}",
            ]
            for one in summary.new_text
        ]
        title = f"New text may affect {counted(len({one.id for one in summary.new_text}), 'item')}"
        yield ReportSection(title, ["item", "question", "where", "text", "why"], rows)
    counts = Counter(change.kind for change in summary.items)
    for kind in (kind for kind in get_args(Kind) if counts[kind]):
        title = f"{counted(counts[kind], 'item')} {kind}"
        changes = [c for c in summary.items if c.kind == kind]
        if kind in ("added", "removed"):
            yield ReportSection(
                title, ["item", "question", "answer", "evidence", "other fields"], list(map(_whole, changes))
            )
        else:
            rows = [
                [_name(change), one.field, one.old, one.new] for change in changes for one in change.fields
            ]
            yield ReportSection(title, ["item", "field", "old", "new"], rows)
    if summary.distribution:
        rows = list(_shift_rows(summary.distribution))
        yield ReportSection(
            "Distribution of the ready items", ["field", "value", "before → after"], rows, compact=True
        )


def _name(about: ItemChange | Effect) -> str:
    return f"{about.id} ({about.split})"


def _whole(change: ItemChange) -> list[str]:
    values = {one.field: one.new or one.old for one in change.fields if one.field != "split"}
    others = "; ".join(f"{name}: {value}" for name, value in values.items() if name not in _OWN_COLUMN)
    return [_name(change), *(values.get(name, "") for name in _OWN_COLUMN), others]


def _effect_rows(effect: Effect) -> Iterator[list[str]]:
    """Evidence that holds is only counted: the reviewer has nothing to decide."""
    if effect.outcome in ("review", "mended"):
        lead = [
            _name(effect),
            "needs review" if effect.outcome == "review" else "fixed here",
            effect.question,
            effect.answer,
        ]
        for one in (one for one in effect.evidence if one.verdict not in HOLDING):
            yield [*lead, one.old, one.new or "(gone)", f"{one.verdict} in {one.doc_id}: {one.reason}"]
        if effect.access_problem:
            yield [*lead, "", "", effect.access_problem]


def _shift_rows(shifts: Sequence[Shift]) -> Iterator[list[str]]:
    old, new = (
        sum(getattr(s, side) for s in shifts if s.field == shifts[0].field) or 1 for side in ("old", "new")
    )
    for shift in (shift for shift in shifts if shift.old != shift.new):
        yield [
            shift.field,
            shift.value,
            f"{shift.old:,} ({shift.old / old:.1%}) → {shift.new:,} ({shift.new / new:.1%})",
        ]
