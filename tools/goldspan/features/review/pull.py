"""`review pull`: submitted responses become rows of `reviews.jsonl`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from goldspan.core.anchoring.pinning import Unpinnable
from goldspan.core.model.evidence import Span
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Review
from goldspan.features.review.backend import MarkedText, Response, ServerRecord
from goldspan.features.review.forms.answers import read_form
from goldspan.features.review.forms.ticket import Ticket
from goldspan.features.review.notices import why_void
from goldspan.features.review.platforms import PLATFORMS, former_records
from goldspan.features.review.quotes import Quoted, pin_quotes
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import with_quotes
from goldspan.features.review.rules.refusals import REFUSALS, refusal
from goldspan.features.review.rules.task import Task
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import Edit, editing

_UNPLACED = "its task is no longer asked, so its quotes were not looked for"


@dataclass(frozen=True)
class Uncounted:
    """A response that does not count, and why."""

    id: str
    by: str
    reason: str


@dataclass(frozen=True)
class PullResult:
    """What a pull stored, and what the tasks still wait for."""

    server: str
    stored: int
    void: int
    """Of those stored, responses to a task that has since changed or been closed."""
    elsewhere: int
    """Responses about items that this working tree lacks. They stay on the server."""
    uncounted: list[Uncounted]
    waiting: dict[str, int]
    """Open tasks by what they wait for."""
    unlisted: list[str]
    """People who may be somebody else under another account, since the roster lacks them."""
    voided: list[Uncounted]
    """The void responses, by name."""
    unreached: list[str]
    """Other platforms that the environment names, and that could not be read."""


class StoredResponses(NamedTuple):
    """A testset's cases after a pull, and the rows that it added."""

    cases: list[Case]
    stored: list[Review]
    voided: list[Uncounted]


def pull(project: Project, testset: str | None = None, progress: Progress = no_progress) -> PullResult:
    """Fetches the responses from the server, and stores the new ones in `reviews.jsonl`."""
    settings = project.settings(ReviewSettings)
    platform = PLATFORMS[settings.backend]
    with platform.connect(settings) as backend:
        records = platform.records(backend)
    former = former_records(settings)
    records = [one for one in (*records, *former.records) if testset in (None, one.ticket.testset)]
    with editing(project) as edit:
        result = store_records(open_reviews(project, testset, progress), records, edit, backend.address)
    return replace(result, unreached=former.unreached)


def store_records(
    reviews: Sequence[TestsetReview], records: Sequence[ServerRecord], edit: Edit, source: str
) -> PullResult:
    """Stores the new responses of the records, which came from the server or sheet that `source` names."""
    pulled = [store_responses(review, records) for review in reviews]
    for review in reviews:
        review.save(edit)
    cases, voided = [case for one in pulled for case in one.cases], [v for one in pulled for v in one.voided]
    here = {(review.name, item_id) for review in reviews for item_id in review.testset.entries}
    foreign = (
        r for record in records for r in record.parts if (r.ticket.testset, r.ticket.item_id) not in here
    )
    return PullResult(
        source,
        sum(len(one.stored) for one in pulled),
        len(voided),
        sum(response.status == "submitted" for record in foreign for response in record.responses),
        [
            Uncounted(case.item_id, by, reason)
            for case in cases
            if case.layer
            for by, reason in case.uncounted()
        ],
        dict(Counter(case.layer or ("report" if case.audited else "apply") for case in cases)),
        sorted({person for case in cases for person in case.unlisted()}),
        voided,
        [],
    )


def store_responses(
    review: TestsetReview, records: Sequence[ServerRecord], asked: Collection[str] = ()
) -> StoredResponses:
    """Adds to the review's ledger what it lacks of the server's responses."""
    entries = review.testset.entries
    parts = (part for record in records for part in record.parts)
    own = [one for one in parts if one.ticket.testset == review.name and one.ticket.item_id in entries]
    tickets = (record.ticket for record in own if record.ticket.kind == "confirm")
    on_request = {ticket.item_id for ticket in tickets if ticket.round == review.ledger.round(ticket.item_id)}
    cases = review.cases(asked={*asked, *on_request})
    live = {(case.task.seen, case.round): case.task for case in cases}
    new_rows = list(_new_rows(review, own, live))
    quotes = [
        [_quoted(text, task, row.label.cited) for text in texts]
        if row.label and not row.problem and (task := live.get((row.seen, row.round)))
        else []
        for _, row, texts in new_rows
    ]
    pinned = iter(pin_quotes([quote for own in quotes for quote in own], review.project.corpus))
    stored, voided, by_item = [], [], {case.item_id: case for case in cases}
    for (ticket, row, texts), sought in zip(new_rows, quotes, strict=True):
        row = _with_found(row, texts, sought, [next(pinned) for _ in sought])
        if review.ledger.add_response(row):
            stored.append(row)
            if code := why_void(ticket, by_item.get(row.item_id), review.ledger):
                voided.append(Uncounted(row.item_id, row.by or "", refusal(code)))
    # The server may still hold a record for a request whose text has changed; that asks nothing any more.
    posted = {(record.ticket.seen, record.ticket.round) for record in own}
    wanted = (
        case
        for case in review.refreshed(cases)
        if case.task.kind != "confirm"
        or case.rows
        or case.item_id in asked
        or (case.task.seen, case.round) in posted
    )
    return StoredResponses(list(wanted), stored, voided)


def _new_rows(
    review: TestsetReview, records: Sequence[ServerRecord], live: Collection[tuple[str, int]]
) -> Iterator[tuple[Ticket, Review, list[str | MarkedText]]]:
    """Rows for the responses that the ledger lacks, with the quotes that are still to be found."""
    for record in records:
        ticket = record.ticket
        for response in record.responses:
            known = [row for row in review.ledger.of(ticket.item_id) if row.response == response.id]
            last = known[-1] if known else None
            if response.status != "submitted":
                if last and not last.problem:
                    yield ticket, _row(record, response, last, "taken-back"), []
            # A quote that was not found may be there now.
            elif not last or last.at != response.at or (last.problem and (ticket.seen, ticket.round) in live):
                label, quotes, note, problem = read_form(response.values, ticket)
                row = _row(record, response, last, response.problem or problem, label=label, note=note)
                yield ticket, row, [*quotes, *response.marks]


def _quoted(given: str | MarkedText, task: Task, cited: Sequence[int]) -> Quoted:
    if isinstance(given, str):
        return Quoted(given, task, cited)
    doc_id, start, _ = task.passages[given.passage - 1].excerpt.place
    return Quoted(given.text, task, cited, doc_id, start + given.start)


def _row(
    record: ServerRecord, response: Response, earlier: Review | None, problem: str, **answer: object
) -> Review:
    ticket = record.ticket
    task = ticket.model_dump(include={"item_id", "kind", "seen", "round", "batch", "passages"})
    task |= {"platform": record.platform, "answerless": ticket.answerless and ticket.layer == "label"}
    answer |= {"problem": refusal(problem), "problem_code": problem} if problem else {}
    # The first name stays, so that a renamed account does not become a second person.
    who = {"by": earlier.by if earlier else response.user, "at": response.at, "response": response.id}
    return Review.model_validate({"event": ticket.layer, **task, **who, **answer})


def _with_found(
    row: Review, texts: list[str | MarkedText], sought: list[Quoted], found: list[Span | Unpinnable]
) -> Review:
    if not texts:
        return row
    spans = [span for span in found if isinstance(span, Span)]
    if row.label and len(spans) == len(texts):
        return row.model_copy(update={"label": with_quotes(sought[0].task, row.label, spans)})
    lost = next((one for one in found if isinstance(one, Unpinnable)), None)
    problem = row.problem or (lost.message if lost else _UNPLACED)
    code = row.problem_code or (lost.code if lost and lost.code in REFUSALS else "quote-not-found")
    note = "\n\n".join(
        filter(None, [row.note, *(one if isinstance(one, str) else one.text for one in texts)])
    )
    return row.model_copy(update={"problem": problem, "problem_code": code, "note": note})
