"""`review import`: a filled sheet comes back as one person's responses."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.features.review.backend import Response, ServerRecord
from goldspan.features.review.forms.answers import Values
from goldspan.features.review.forms.form import NO_PASSAGE, passage_name
from goldspan.features.review.forms.ticket import Ticket, box_digest
from goldspan.features.review.pull import PullResult, store_records
from goldspan.features.review.sheet.layout import BOXES, DECISIONS, HEADINGS, RARE, WIDTHS
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.outputs import remember_sheet
from goldspan.services.repository.project import Project
from goldspan.services.tables.columns import column_key
from goldspan.services.tables.reader import Columns, Row, read_rows
from goldspan.services.testset.edit import editing

_COLUMNS = Columns(
    {name: [headings[name] for headings in HEADINGS.values()] for name in WIDTHS},
    # A box whose column is gone would read as one that the person emptied.
    required=["ticket", "id", "decision", *(name for name in BOXES if name not in RARE)],
)
_DECISIONS = {
    column_key(spelling): decision
    for worded in DECISIONS.values()
    for decision, words in worded.items()
    for spelling in (decision, words)
}


def read_sheet(project: Project, path: Path, by: str, progress: Progress = no_progress) -> PullResult:
    """Stores the sheet's decisions in `reviews.jsonl`. If a row cannot be read, none is stored."""
    rows = [(row, _ticket(row)) for row in read_rows(path, _COLUMNS)]
    answered: dict[object, tuple[Ticket, Values]] = {}
    for row, ticket in rows:
        if (values := _values(row, ticket)) and answered.setdefault(ticket.asks, (ticket, values))[
            1
        ] != values:
            raise row.error(f"an earlier row decides {ticket.item_id} differently", "Delete one of the two.")
    with editing(project) as edit:
        reviews = open_reviews(project, None, progress)
        records = [_record(ticket, values, by, reviews) for ticket, values in answered.values()]
        result = store_records(reviews, records, edit, str(path))
    if not result.elsewhere:
        remember_sheet(project, path)
    return result


def _ticket(row: Row) -> Ticket:
    try:
        ticket = Ticket.model_validate_json(row.text("ticket"))
    except ValidationError:
        remedy = "Delete a row that was added, or write the sheet again with `goldspan review export`."
        raise row.error("the hidden `ticket` cell is empty or changed", remedy) from None
    if ticket.item_id != row.text("id"):
        remedy = "Put the id back. If only some columns were sorted, undo that."
        raise row.error(
            f"the id is `{row.text('id')}`, but the row was written for `{ticket.item_id}`", remedy
        )
    return ticket


def _values(row: Row, ticket: Ticket) -> Values:
    """The row as a filled form. It is empty where the person left the row alone."""
    boxes = {name: row.text(name) for name in BOXES}
    changed = {
        name for name, text in boxes.items() if text and box_digest(text) != ticket.prefilled.get(name)
    }
    same_as = " ".join(_passages(boxes["alternative_to"]))
    values = {**boxes, "passages": _passages(boxes["passages"]), "alternative_to": same_as}
    if not (words := row.text("decision")):
        # Without a behaviour it does not count, and the result names it.
        return values if changed else {}
    if (decision := _DECISIONS.get(column_key(words))) is None:
        choices = "; ".join(DECISIONS[ticket.language or "en"].values())
        raise row.error(f"`{words[:60]}` is no decision", f"Choose one of: {choices}.")
    if decision == "keep" and "new_answer" in changed:
        cause = "it keeps the current answer, but a new one was written"
        raise row.error(cause, "Empty the new answer, or choose to use it.")
    if same_as and same_as not in {NO_PASSAGE, *map(passage_name, range(1, ticket.passages + 1))}:
        raise row.error(
            f"`{same_as[:60]}` is not one of the row's passages", "Name one, such as C1, or none."
        )
    if decision == "abstain" and "passages" not in changed:
        values["passages"] = []
    behavior = {"keep": ticket.behavior or "answer", "replace": "answer"}.get(decision, decision)
    return values | {"behavior": behavior, "holds": {"keep": "yes", "replace": "no"}.get(decision, "")}


def _passages(cell: str) -> list[str]:
    """Reads `C1, c2`, `1；2` and the like. Anything else stays, and is refused as no passage."""
    names = re.findall(r"[^\s,;、。.]+", unicodedata.normalize("NFKC", cell).casefold())
    numbers = ((name, re.fullmatch(r"c?(\d{1,9})", name)) for name in names)
    return [
        passage_name(int(found[1])) if found else NO_PASSAGE if name == "-" else name
        for name, found in numbers
    ]


def _record(ticket: Ticket, values: Values, by: str, reviews: Sequence[TestsetReview]) -> ServerRecord:
    """A cell has no time. A row that says what the person said last keeps that time, and so adds nothing."""
    person = reviews[0].settings.person
    key = digest_of([ticket.asks, ticket.item_id, person(by), values])[:32]
    ledgers = (review.ledger for review in reviews if review.name == ticket.testset)
    rows = (row for ledger in ledgers for row in ledger.of(ticket.item_id, ticket.round))
    own = [row for row in rows if (row.event, row.seen, row.platform) == (ticket.layer, ticket.seen, "sheet")]
    last = next((row for row in reversed(own) if person(row.by or "") == person(by)), None)
    at = last.at if last and last.at and last.response == key else datetime.datetime.now(datetime.UTC)
    return ServerRecord(
        "", "", "", ticket, False, (Response(key, by, "submitted", at, values),), platform="sheet"
    )
