"""`review pull`: submitted responses become rows of `reviews.jsonl`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from goldspan.core.anchoring.pinning import Unpinnable
from goldspan.core.model.evidence import Span
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.reviews import Review
from goldspan.features.review.backend import MarkedText, Response, ServerRecord
from goldspan.features.review.forms.answers import read_form
from goldspan.features.review.forms.ticket import Ticket
from goldspan.features.review.platforms import PLATFORMS
from goldspan.features.review.quotes import Quoted, pin_quotes
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.labels import with_quotes
from goldspan.features.review.rules.task import Task
from goldspan.features.review.settings import ReviewSettings
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.project import Project
from goldspan.services.testset.edit import editing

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


class StoredResponses(NamedTuple):
    """A testset's cases after a pull, and the rows that it added."""

    cases: list[Case]
    stored: list[Review]


def pull(project: Project, testset: str | None = None, progress: Progress = no_progress) -> PullResult:
    """Fetches the responses from the server, and stores the new ones in `reviews.jsonl`."""
    settings = project.settings(ReviewSettings)
    with PLATFORMS[settings.backend].connect(settings) as backend:
        records = backend.records()
    cases: list[Case] = []
    stored: list[Review] = []
    with editing(project) as edit:
        reviews = open_reviews(project, testset, progress)
        for review in reviews:
            responses = store_responses(review, records)
            cases += responses.cases
            stored += responses.stored
            review.save(edit)
    live = {(case.task.seen, case.round) for case in cases}
    here = {(review.name, item_id) for review in reviews for item_id in review.testset.entries}
    foreign = (
        r
        for r in records
        if testset in (None, r.ticket.testset) and (r.ticket.testset, r.ticket.item_id) not in here
    )
    return PullResult(
        backend.address,
        len(stored),
        sum((row.seen, row.round) not in live for row in stored),
        sum(response.status == "submitted" for record in foreign for response in record.responses),
        [
            Uncounted(case.item_id, by, reason)
            for case in cases
            if case.layer
            for by, reason in case.uncounted()
        ],
        dict(Counter(case.layer or ("report" if case.audited else "apply") for case in cases)),
        sorted({person for case in cases for person in case.unlisted()}),
    )


def store_responses(
    review: TestsetReview, records: Sequence[ServerRecord], asked: Collection[str] = ()
) -> StoredResponses:
    """Adds to the review's ledger what it lacks of the server's responses."""
    entries = review.testset.entries
    own = [one for one in records if one.ticket.testset == review.name and one.ticket.item_id in entries]
    tickets = (record.ticket for record in own if record.ticket.kind == "confirm")
    on_request = {ticket.item_id for ticket in tickets if ticket.round == review.ledger.round(ticket.item_id)}
    cases = review.cases(asked={*asked, *on_request})
    live = {(case.task.seen, case.round): case.task for case in cases}
    new_rows = list(_new_rows(review, own, live))
    quotes = [
        [_quoted(text, task, row.label.cited) for text in texts]
        if row.label and not row.problem and (task := live.get((row.seen, row.round)))
        else []
        for row, texts in new_rows
    ]
    pinned = iter(pin_quotes([quote for own in quotes for quote in own], review.project.corpus))
    stored = []
    for (row, texts), sought in zip(new_rows, quotes, strict=True):
        row = _with_found(row, texts, sought, [next(pinned) for _ in sought])
        if review.ledger.add_response(row):
            stored.append(row)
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
    return StoredResponses(list(wanted), stored)


def _new_rows(
    review: TestsetReview, records: Sequence[ServerRecord], live: Collection[tuple[str, int]]
) -> Iterator[tuple[Review, list[str | MarkedText]]]:
    """Rows for the responses that the ledger lacks, with the quotes that are still to be found."""
    for record in records:
        ticket = record.ticket
        for response in record.responses:
            known = [row for row in review.ledger.of(ticket.item_id) if row.response == response.id]
            last = known[-1] if known else None
            if response.status != "submitted":
                if last and not last.problem:
                    yield _row(ticket, response, last, problem="it was taken back"), []
            # A quote that was not found may be there now.
            elif not last or last.at != response.at or (last.problem and (ticket.seen, ticket.round) in live):
                label, quotes, note, problem = read_form(response.values, ticket)
                yield (
                    _row(ticket, response, last, label=label, note=note, problem=problem),
                    [*quotes, *response.marks],
                )


def _quoted(given: str | MarkedText, task: Task, cited: Sequence[int]) -> Quoted:
    if isinstance(given, str):
        return Quoted(given, task, cited)
    doc_id, start, _ = task.passages[given.passage - 1].excerpt.place
    return Quoted(given.text, task, cited, doc_id, start + given.start)


def _row(ticket: Ticket, response: Response, earlier: Review | None, **answer: object) -> Review:
    task = ticket.model_dump(include={"item_id", "kind", "seen", "round", "batch", "passages"})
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
    problem = row.problem or next((one.message for one in found if isinstance(one, Unpinnable)), _UNPLACED)
    note = "\n\n".join(
        filter(None, [row.note, *(one if isinstance(one, str) else one.text for one in texts)])
    )
    return row.model_copy(update={"problem": problem, "note": note})
