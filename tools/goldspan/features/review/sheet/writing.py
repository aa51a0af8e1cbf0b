"""`review export`: the queue goes out as an Excel sheet."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode

from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.review.forms.form import passage_name
from goldspan.features.review.forms.records import language_of, task_record
from goldspan.features.review.forms.ticket import box_digest
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.listing import as_waiting, unconfirmed
from goldspan.features.review.outgoing import sendable
from goldspan.features.review.rules.refusals import Language
from goldspan.features.review.rules.waiting import Waiting
from goldspan.features.review.sheet.layout import DECISIONS, GUIDES, HEADINGS, RARE, WIDTHS
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.files import replacing
from goldspan.services.repository.outputs import guard_output, remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.tables.writer import LONGEST_CELL, SheetLook, cell_length, write_workbook
from goldspan.services.testset.outlet_gate import OutletGate


@dataclass(frozen=True)
class WrittenSheet:
    """What went into a sheet, and what did not."""

    path: str
    rows: int
    terminal_only: list[str]
    """The items that are confidential, or too large for a cell."""


def write_sheet(
    project: Project,
    path: Path,
    testset: str | None = None,
    batch: str | None = None,
    person: str | None = None,
    progress: Progress = no_progress,
    *,
    model_labelled: bool = False,
    force: bool = False,
) -> WrittenSheet:
    """Writes a row for each open task, or for each that `person` may answer."""
    guard_output(path, force=force, project=project)
    reviews = {review.name: review for review in open_reviews(project, testset, progress)}
    gate = OutletGate.open(project)
    cases = [
        case
        for review in reviews.values()
        for case in review.cases(asked=unconfirmed(review) if model_labelled else ())
        if (case.is_open_to(case.settings.person(person)) if person else case.layer)
    ]
    waiting = as_waiting(list(reviews.values()), cases)
    allowed = sendable(waiting, gate)
    language: Language = mode([language_of(one.case) for one in allowed]) if allowed else "en"
    rows = {one.key: _row(one, reviews[one.key[0]], language, batch) for one in allowed}
    rows = {key: row for key, row in rows.items() if max(map(cell_length, row.values())) <= LONGEST_CELL}
    _save(path, list(rows.values()), language)
    remember_sheet(project, path)
    return WrittenSheet(
        str(path), len(rows), sorted(one.case.item_id for one in waiting if one.key not in rows)
    )


def _row(waiting: Waiting, review: TestsetReview, language: Language, batch: str | None) -> dict[str, str]:
    # A column has one heading and one list, so the whole sheet is in one language.
    case = replace(waiting.case, settings=review.settings.model_copy(update={"language": language}))
    form, record = task_record(replace(waiting, case=case), review.project.corpus, review.batch_name(batch))
    shown, words = {name: section.text for name, section in record.sections.items()}, WORDING[language]
    names = [passage_name(number) for number in range(1, record.ticket.passages + 1)]
    boxes = {
        question.name: record.prefilled.get(question.name, "")
        for question in form.questions
        if question.name in WIDTHS
    }
    if boxes["new_answer"] == case.shown.item.ground_truth_answer:
        boxes["new_answer"] = ""
    # An item's own evidence is no hint. A judge's choice would be one, and new text needs a choice.
    if case.layer == "label" and case.task.kind != "label" and not case.task.new_text:
        boxes["passages"] = ", ".join(map(passage_name, case.task.proposal or ()))
    cited = {"passages": box_digest(boxes.get("passages", ""))}
    ticket = record.ticket.model_copy(update={"prefilled": record.ticket.prefilled | cited})
    expected = shown["expected"] if ticket.behavior != "answer" else ""
    history = shown.get("history") and f"{words['section.history']}{words['colon']}\n{shown['history']}"
    return {
        "id": case.item_id,
        "question": "\n\n".join(filter(None, [shown["question"], history])),
        "answer": "\n\n".join(filter(None, [expected, shown["answer"], shown.get("claims")])),
        "shown": "\n\n".join(f"{name}  {shown[name.lower()]}" for name in names),
        **{name: shown[name] for name in ("change", "dispute") if name in shown},
        **boxes,
        "ticket": json.dumps(ticket.stored(), ensure_ascii=False, separators=(",", ":")),
    }


def _save(path: Path, rows: Sequence[dict[str, str]], language: Language) -> None:
    used = [name for name in WIDTHS if name not in RARE or any(name in row for row in rows)]
    headings = {name: HEADINGS[language][name] for name in used}
    look = SheetLook(
        choices={headings["decision"]: list(DECISIONS[language].values())},
        widths={heading: WIDTHS[name] for name, heading in headings.items()},
        guide=GUIDES[language] if rows else (),
    )
    cells = ({heading: row.get(name) for name, heading in headings.items()} for row in rows)
    with replacing(path) as temporary:
        write_workbook(temporary, cells, list(headings.values()), look)
