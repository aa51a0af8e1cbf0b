"""A case as a record: its form, what it shows and what its boxes start with."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from goldspan.core.anchoring.seen_page import SeenPage
from goldspan.core.model.item import Claim
from goldspan.core.text.language import is_chinese
from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import Form, task_form
from goldspan.features.review.forms.page import task_sections
from goldspan.features.review.forms.ticket import Ticket, box_digest
from goldspan.features.review.rules.carry_over import carry_over
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.refusals import Language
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
    changes = (anchor.change.unmarked for anchor in task.changes if anchor.change)
    # An auditor is shown the settled answer, which has the new values already.
    proposed = task.item if case.layer == "audit" else carry_over(task.item, changes)
    boxes = {
        "new_answer": proposed.ground_truth_answer or "",
        "key_points": _lines(proposed.key_points),
        "forbidden_claims": _lines(proposed.forbidden_claims),
    }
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
        proposes=proposed.ground_truth_answer != task.item.ground_truth_answer,
    )
    record = NewRecord(
        f"{ticket.seen}-{ticket.round}-{ticket.layer}-{attempt}",
        ticket,
        task_sections(case, language, lambda doc_id: cast(SeenPage, corpus.page(doc_id, "seen")).view),
        prefilled,
        tuple(passage.excerpt.text for passage in task.passages),
    )
    return FormRecord(task_form(language, ticket.passages), record)


def _lines(claims: Sequence[Claim]) -> str:
    return "\n".join(" ".join(str(claim).split()) for claim in claims)
