"""A case as a record: its form, what it shows and what its boxes start with."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from goldspan.core.anchoring.seen_page import SeenPage
from goldspan.core.model.item import Claim, Item
from goldspan.core.model.reviews import Label
from goldspan.core.text.language import is_chinese
from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import CLAIM_BOXES, Form, task_form
from goldspan.features.review.forms.page import task_sections
from goldspan.features.review.forms.ticket import Ticket, box_digest
from goldspan.features.review.rules.carry_over import carry_over
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import answered_item
from goldspan.features.review.rules.refusals import Language
from goldspan.features.review.rules.task import Task
from goldspan.services.repository.corpus import Corpus


class FormRecord(NamedTuple):
    """A record, with the form that it needs."""

    form: Form
    record: NewRecord


def language_of(case: Case) -> Language:
    """The language in which a task is asked."""
    if case.settings.language != "auto":
        return case.settings.language
    return "zh" if is_chinese(case.task.item.question) else "en"


def task_record(case: Case, corpus: Corpus, batch: str, attempt: int = 1) -> FormRecord:
    """Builds the record for an open case. `batch` counts only if the case has none yet."""
    task, language = case.shown, language_of(case)
    item = task.item
    # An auditor is shown the settled answer, which has the new values already.
    suggested = item if case.layer == "audit" else carry_over(item, task.changed_texts)
    proposed, proposes = _proposal(task, suggested)
    boxes = {"new_answer": proposed.ground_truth_answer or ""}
    boxes |= {name: _lines(getattr(proposed, name)) for name in CLAIM_BOXES}
    prefilled = {name: text for name, text in boxes.items() if text}
    ticket = Ticket(
        testset=task.judged.entry.testset,
        item_id=case.item_id,
        kind=task.kind,
        seen=task.seen,
        round=case.round,
        layer=case.layer or "label",
        batch=case.batch or batch,
        passages=len(task.passages),
        language=language,
        behavior=task.item.expected_behavior,
        prefilled={name: box_digest(text) for name, text in prefilled.items()},
        proposes=proposes,
        new_text=tuple(task.new_text),
    )
    record = NewRecord(
        f"{ticket.seen}-{ticket.round}-{ticket.layer}-{attempt}",
        ticket,
        task_sections(case, language, lambda doc_id: cast(SeenPage, corpus.page(doc_id, "seen")).view),
        prefilled,
        tuple(passage.excerpt.text for passage in task.passages),
    )
    evidence = (number for number, passage in enumerate(task.passages, 1) if passage.entry is not None)
    return FormRecord(task_form(language, ticket.passages, tuple(evidence if task.new_text else ())), record)


def _proposal(task: Task, suggested: Item) -> tuple[Item, tuple[str, ...]]:
    """What the boxes start with, and the names of those that would change the item.

    Claims that follow from the answer are not among them, so they are the same by every route.
    """
    answer = suggested.ground_truth_answer
    if answer == task.item.ground_truth_answer:
        return suggested, tuple(n for n in CLAIM_BOXES if getattr(suggested, n) != getattr(task.item, n))
    label = Label(expected_behavior=suggested.expected_behavior, cited=task.proposal or (), answer=answer)
    return answered_item(task, label), ("new_answer",)


def _lines(claims: Sequence[Claim]) -> str:
    return "\n".join(" ".join(str(claim).split()) for claim in claims)
