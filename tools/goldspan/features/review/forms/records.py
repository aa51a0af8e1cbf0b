"""Cases as records: their form, what they show and what their boxes start with."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from goldspan.core.anchoring.seen_page import SeenPage
from goldspan.core.model.item import Claim
from goldspan.core.model.record import digest_of
from goldspan.core.text.language import is_chinese
from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import CLAIM_BOXES, Form, cause_form, task_form
from goldspan.features.review.forms.page import cause_sections, task_sections
from goldspan.features.review.forms.ticket import Acceptance, Ticket, box_digest
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.refusals import Language
from goldspan.features.review.rules.waiting import Waiting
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


def task_record(waiting: Waiting, corpus: Corpus, batch: str, attempt: int = 1) -> FormRecord:
    """Builds the record for an open case. `batch` counts only if the case has none yet."""
    case, update = waiting.case, waiting.update
    task, language = case.shown, language_of(case)
    proposed, proposal = (update.item, waiting.accepted) if update else (task.item, None)
    rewords = bool(proposal and proposal.asking)
    boxes = {
        "new_question": proposed.question if rewords else "",
        "new_answer": proposed.ground_truth_answer or "",
        **{name: _lines(getattr(proposed, name)) for name in CLAIM_BOXES},
    }
    prefilled = {name: text for name, text in boxes.items() if text}
    ticket = _ticket(case, batch).model_copy(
        update={
            "behavior": task.item.expected_behavior,
            "prefilled": {name: box_digest(text) for name, text in prefilled.items()},
            "proposal": proposal,
            "new_text": tuple(task.new_text),
        }
    )
    sections = task_sections(
        waiting, language, lambda doc_id: cast(SeenPage, corpus.page(doc_id, "seen")).view
    )
    passages = tuple(passage.excerpt.text for passage in task.passages)
    evidence = [number for number, passage in enumerate(task.passages, 1) if passage.entry is not None]
    form = task_form(language, ticket.passages, tuple(evidence if task.new_text else ()), rewords=rewords)
    return FormRecord(form, NewRecord(_external_id(ticket, attempt), ticket, sections, prefilled, passages))


def cause_record(members: Sequence[Waiting], batch: str) -> FormRecord:
    """Builds one record for items that the same change touched, and that may be accepted together."""
    shared = tuple(
        Acceptance(
            number=number,
            item_id=one.case.item_id,
            seen=one.case.task.seen,
            round=one.case.round,
            passages=len(one.case.task.passages),
            label=one.accepted,
        )
        for number, one in enumerate(members, 1)
    )
    seen, language = digest_of([[one.seen, one.round] for one in shared])[:16], language_of(members[0].case)
    ticket = _ticket(members[0].case, batch).model_copy(update={"seen": seen, "shared": shared})
    record = NewRecord(_external_id(ticket, 1), ticket, cause_sections(members, language))
    return FormRecord(cause_form(language, len(members)), record)


def attempt_of(external_id: str) -> int:
    """How many times a record's task had been asked when it was sent."""
    return int(external_id.rpartition("-")[2])


def _external_id(ticket: Ticket, attempt: int) -> str:
    return f"{ticket.seen}-{ticket.round}-{ticket.layer}-{attempt}"


def _ticket(case: Case, batch: str) -> Ticket:
    return Ticket(
        testset=case.task.judged.entry.testset,
        item_id=case.item_id,
        kind=case.task.kind,
        seen=case.task.seen,
        round=case.round,
        layer=case.layer or "label",
        batch=case.batch or batch,
        passages=len(case.task.passages),
        language=language_of(case),
    )


def _lines(claims: Sequence[Claim]) -> str:
    return "\n".join(" ".join(str(claim).split()) for claim in claims)
