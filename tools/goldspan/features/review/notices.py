"""What a record tells annotators above its question: why an answer did not count, or that none will."""

from collections.abc import Iterator, Mapping, Sequence

from goldspan.features.review.backend import ServerRecord
from goldspan.features.review.forms.ticket import Ticket
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.ledger import Ledger, latest
from goldspan.features.review.rules.refusals import Language, refusal

# People know these themselves.
_UNSAID = ("", "taken-back", "one-by-one")


def why_void(ticket: Ticket, case: Case | None, ledger: Ledger) -> str:
    """Why an answer to the record would not count, by its name in `REFUSALS`; empty where it would.

    `case` is the item's case of today, if it has one.
    """
    if case and (case.task.seen, case.round) == (ticket.seen, ticket.round):
        return "closed" if ticket.layer != "audit" and (case.has("applied") or case.has("drawn")) else ""
    return "closed" if ledger.round(ticket.item_id) > ticket.round else "outdated"


def changed_notices(
    records: Sequence[ServerRecord], cases: Mapping[str, Case], ledger: Ledger
) -> Iterator[tuple[ServerRecord, str]]:
    """The records whose notice is not what it should be, each with the right one."""
    for record in records:
        # A dataset of the first release has no place for a notice.
        if (language := record.ticket.language) is None:
            continue
        notice = _notice(record, language, cases, ledger)
        if notice is not None and notice != record.notice:
            yield record, notice


def refusals_notice(case: Case, layer: str, language: Language) -> str:
    """Tells each person whose answer in this layer did not count why, until they have answered again."""
    newest = {case.settings.person(row.by or ""): row for row in case.rows if row.event == layer}
    counted = latest(case.rows, "label", case.settings).values() if case.layer == "label" else ()
    return "\n".join(
        WORDING[language]["refused"].format(person=row.by, reason=refusal(code, language))
        for row, code in case.refused()
        # What is wrong with a label tells what it says, so that waits until labelling is blind no longer.
        if code not in _UNSAID and row.response and row in newest.values() and row not in counted
    )


def _notice(
    record: ServerRecord, language: Language, cases: Mapping[str, Case], ledger: Ledger
) -> str | None:
    """None where this working tree cannot tell."""
    tickets = record.ticket.parts
    voids = {why_void(ticket, cases.get(ticket.item_id), ledger) for ticket in tickets}
    if "" in voids:
        case = None if record.ticket.shared else cases[record.ticket.item_id]
        return refusals_notice(case, record.ticket.layer, language) if case else ""
    if voids == {"closed"}:
        return None if record.completed else WORDING[language]["closed"]
    # Where the item waits for nothing here, the record may be another branch's.
    return WORDING[language]["outdated"] if any(ticket.item_id in cases for ticket in tickets) else None
