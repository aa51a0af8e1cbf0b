"""Which waiting tasks may leave the repository, and the records that ask those which are not out yet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from goldspan.core.model.reviews import Label
from goldspan.features.review.backend import NewRecord, ServerRecord
from goldspan.features.review.forms.form import MOST_PASSAGES, Form
from goldspan.features.review.forms.records import (
    FormRecord,
    attempt_of,
    cause_record,
    language_of,
    task_record,
)
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.notices import refusals_notice
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.together import shared_causes
from goldspan.features.review.rules.waiting import Waiting
from goldspan.services.repository.corpus import Corpus
from goldspan.services.testset.outlet_gate import OutletGate

# Fewer items are as quickly done one by one, where each is seen in its context.
_FEWEST_SHARED = 5
_MOST_SHARED = 200


class Dataset(NamedTuple):
    """What the records of one dataset have in common."""

    name: str
    form: Form
    people: int


def sendable(waiting: Sequence[Waiting], gate: OutletGate) -> list[Waiting]:
    """The tasks that may be shown outside, without an LLM's drafts and the candidates that may not.

    The whole task stays, or none of it: with a passage withheld, people would label wrongly.
    """
    return [
        replace(
            one, recheck=None, substitutes=tuple(s for s in one.substitutes if gate.allows_document(s.doc_id))
        )
        for one in waiting
        if _may_be_sent(one.case, gate)
    ]


def new_records(
    waiting: Sequence[Waiting], sent: Sequence[ServerRecord], corpus: Corpus, batch: str
) -> dict[Dataset, list[NewRecord]]:
    """Builds the records for the tasks that no open record asks. `sent` are the testset's records."""
    posted: defaultdict[object, list[ServerRecord]] = defaultdict(list)
    for part in (part for record in sent for part in record.parts):
        posted[part.ticket.asks[1:]].append(part)
    earlier = {one.key: posted[one.case.task.seen, one.case.round, one.case.layer] for one in waiting}
    groups = list(_groups([one for one in waiting if not earlier[one.key] and not one.case.rows]))
    grouped = {one.key for group in groups for one in group}
    made = [(group[0].case, cause_record(group, batch)) for group in groups]
    for one in waiting:
        if one.key not in grouped and not any(_still_asks(record, one.case) for record in earlier[one.key]):
            attempt = 1 + max((attempt_of(record.external_id) for record in earlier[one.key]), default=0)
            form, record = task_record(one, corpus, batch, attempt)
            notice = refusals_notice(one.case, record.ticket.layer, form.language)
            made.append((one.case, FormRecord(form, replace(record, notice=notice))))
    datasets: defaultdict[Dataset, list[NewRecord]] = defaultdict(list)
    for case, (form, record) in made:
        datasets[Dataset(_name(record, form), form, case.missing(in_terminal=False))].append(record)
    return dict(datasets)


def _still_asks(record: ServerRecord, case: Case) -> bool:
    """A completed record has left everybody's queue, even if its answers did not do."""
    set_apart = record.ticket.shared and any(row.problem_code == "one-by-one" for row in case.rows)
    return not (record.completed or set_apart)


def _groups(waiting: Sequence[Waiting]) -> Iterator[list[Waiting]]:
    """The items that one record can ask about, since they have one cause and little else has changed."""
    taken: set[tuple[str, str]] = set()
    for cause in shared_causes(waiting):
        alike: defaultdict[object, list[Waiting]] = defaultdict(list)
        for one in cause.settled(updating=True):
            if one.key not in taken and (one.update or not one.row.changes_answer):
                alike[language_of(one.case), one.case.missing(in_terminal=False)].append(one)
        for members in (members for members in alike.values() if len(members) >= _FEWEST_SHARED):
            taken.update(one.key for one in members)
            yield from (members[at : at + _MOST_SHARED] for at in range(0, len(members), _MOST_SHARED))


def _name(record: NewRecord, form: Form) -> str:
    ticket = record.ticket
    steps = ["cause" if ticket.shared else ticket.kind, *([ticket.layer] if ticket.layer != "label" else [])]
    return "-".join([ticket.testset, ticket.batch, *(WORDING[form.language][f"name.{one}"] for one in steps)])


def _may_be_sent(case: Case, gate: OutletGate) -> bool:
    task = case.shown
    excerpts = [*(passage.excerpt for passage in task.passages), *task.quoted.values()]
    said = [text for row in case.rows for text in (row.note, *_written(row.label or Label()))]
    return (
        len(task.passages) <= MOST_PASSAGES
        and gate.allows_item(task.judged)
        and all(gate.allows_document(excerpt.place.doc_id) for excerpt in excerpts)
        and gate.allows_text(*said)
    )


def _written(label: Label) -> list[str | None]:
    claims = (*(label.key_points or ()), *(label.forbidden_claims or ()))
    return [label.answer, label.asking.question if label.asking else None, *map(str, claims)]
