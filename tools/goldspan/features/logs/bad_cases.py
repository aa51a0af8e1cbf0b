"""`badcase`: wrong answers, singly or from a feedback file, as regression items."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from goldspan.core.matching.search import find_quotes
from goldspan.core.model.errors import InputError, warn_user
from goldspan.core.model.evidence import Evidence, Span
from goldspan.core.model.item import Item
from goldspan.core.text.fillers import is_blank_mark
from goldspan.core.text.redaction import Redactor
from goldspan.features.logs.query_logs import EXCHANGE_COLUMNS, LogFile, exchange_of
from goldspan.features.logs.rules.bad_cases import (
    THUMBS,
    BadCase,
    bad_ratings,
    completed,
    rating_key,
    with_incident,
)
from goldspan.features.logs.rules.exchanges import draft, identity, redacted, shared_groups
from goldspan.features.logs.survey import RowCounts, redactor_of
from goldspan.services.repository.project import Project
from goldspan.services.tables.reader import Row
from goldspan.services.testset.edit import editing
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.pin import pin_items
from goldspan.services.testset.recording import save_recorded

_WRONG = ["bad_answer", "actual_answer", "actual_output", "model_answer", "bot_answer", "错误回答"]
_COLUMNS = {
    "question": EXCHANGE_COLUMNS["question"],
    "wrong_answer": [*_WRONG, "answer", *EXCHANGE_COLUMNS["answer"]],
    "right_answer": [
        *("correct_answer", "expected_answer", "expected_output", "expected", "ground_truth_answer"),
        *("ground_truth", "正确答案", "标准答案", "answer"),
    ],
    **{field: EXCHANGE_COLUMNS[field] for field in ("history", "conversation", "ticket")},
    "rating": [
        *("thumbs", "thumb", "thumbs_up", "vote", "helpful", "stars"),
        *("feedback_rating_raw", "feedback_rating", "user_feedback", "user_rating"),
        *("评价", "评分", "feedback", "反馈", "score"),
    ],
    "thumbs_down": ["downvoted", "disliked", "点踩"],
    "comment": [
        "comments",
        "reason",
        "note",
        "notes",
        "备注",
        "原因",
        "feedback_comment",
        "feedback_content",
        "feedback",
        "反馈",
    ],
    "quote": ["evidence", "原文", "依据"],
}
_CHECKED = frozenset(("1", "true", "yes", "y", "x", "是"))
_MOST_RATINGS = 50


@dataclass
class Recorded:
    """What `badcase` read, added and updated."""

    account: RowCounts
    added: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    """Those of `added` that are drafts."""
    updated: list[str] = field(default_factory=list)
    """Items that had the question, and now record this case too."""
    unanchored: list[str] = field(default_factory=list)
    """Added items with a quote that stands nowhere in the corpus, or in several places."""
    redacted: dict[str, int] = field(default_factory=dict)


def record_feedback(project: Project, testset: str, file: LogFile, bad: Sequence[str] = ()) -> Recorded:
    """Records the bad cases of a feedback file as regression items.

    All new items are drafts, since nobody has read what the redaction left.
    """
    account, cases = RowCounts(), []
    for case, reason in read_feedback(file, bad):
        account.rows += 1
        if reason:
            account.leave_out(reason, case.line)
        else:
            cases.append(case)
    return _record(project, testset, cases, account, file.path.name)


def record_bad_case(project: Project, testset: str, case: BadCase) -> Recorded:
    """Records one bad case as a regression item.

    With a right answer and its evidence the item is ready; otherwise a draft.
    """
    if fault := case.exchange.fault:
        raise InputError.of("usage", f"--question: {fault}", "Give the question as the user asked it.")
    return _record(project, testset, [case], RowCounts(rows=1), None)


def _record(
    project: Project, name: str, cases: list[BadCase], account: RowCounts, file: str | None
) -> Recorded:
    redactor = redactor_of(project)
    file = file and redactor.redact([file], names=False)[0]
    cases = [_redacted(case, redactor) for case in cases]
    items = _items(project, cases, redactor, may_be_ready=file is None)
    result = Recorded(account, redacted=redactor.replaced)
    with editing(project) as edit:
        testset = load_testset(project, name, create=True)
        before = set(testset.entries)
        ids = {identity(entry.item): entry.item.id for entry in testset if entry.item.asker is None}
        groups = shared_groups([case.exchange.threads for case in cases], (entry.item for entry in testset))
        for case, new, group in zip(cases, items, groups, strict=True):
            entry = testset.entries.get(ids.get(identity(new), new.id))
            old = entry.item if entry else new
            item = with_incident(completed(old, new), case, file)
            if entry and item == old:
                account.leave_out("on record already", case.line)
            elif entry and (entry.split == "holdout" or old.status == "retired"):
                state = "retired" if old.status == "retired" else "in the holdout"
                account.leave_out(f"its item is {state}", case.line)
            else:
                # An item that has a split is not tied to others afterwards: they may be on the other side.
                movable = entry is None or entry.split == "inbox"
                testset.put(item.but(group=item.group or group) if movable else item)
                (result.updated if item.id in before else result.added).append(item.id)
        save_recorded(project, edit, testset, {*result.added, *result.updated})
    result.added, result.updated = list(dict.fromkeys(result.added)), list(dict.fromkeys(result.updated))
    added = [testset.entry(item_id).item for item_id in result.added]
    result.drafts = [item.id for item in added if item.status == "draft"]
    result.unanchored = [item.id for item in added if item.unanchored]
    return result


def _redacted(case: BadCase, redactor: Redactor) -> BadCase:
    exchange, (right_answer, comment) = redacted(case.exchange, redactor, case.right_answer, case.comment)
    ticket = redactor.reference(exchange.ticket)
    return replace(case, exchange=exchange, right_answer=right_answer, comment=comment, ticket=ticket)


def _items(
    project: Project, cases: Sequence[BadCase], redactor: Redactor, *, may_be_ready: bool
) -> list[Item]:
    quotes = list(dict.fromkeys(quote for case in cases for quote in case.quotes))
    matches = find_quotes(quotes, project.corpus)
    places = {
        quote: project.corpus.newest(match.places) for quote, match in zip(quotes, matches, strict=True)
    }
    items = []
    for case in cases:
        spans = [Span(doc_id=places[q][0].doc_id, quote=q) for q in case.quotes if len(places[q]) == 1]
        lost = redactor.redact([quote for quote in case.quotes if len(places[quote]) != 1])
        ready = may_be_ready and case.right_answer and spans and not lost
        items.append(
            draft(
                case.exchange,
                data_source="bad_case",
                ground_truth_answer=case.right_answer or None,
                evidence=[Evidence.of(span) for span in spans],
                unanchored=lost,
                status="ready" if ready else "draft",
            )
        )
    return [pinned.item for pinned in pin_items(project, items)]


def read_feedback(file: LogFile, bad: Sequence[str] = ()) -> Iterator[tuple[BadCase, str | None]]:
    """Each row, with the reason if it is no bad case. In a file with no ratings, all are."""
    seen, is_rated = _ratings(file)
    complaints = set(map(rating_key, bad)) if bad else bad_ratings(seen)
    if complaints is None or (bad and not seen):
        # Free text may hold personal data, so only what looks like a rating is shown.
        shown = ", ".join(sorted(key for key in seen if len(key) <= 4 or key.isalpha())[:12]) or "none"
        remedy = "Name the bad ones, as in --bad 1 --bad 2, or the right column with --column rating=NAME."
        remedy += " For a column of free text, give --column comment=NAME."
        raise InputError.of(
            "ratings", f"cannot tell which ratings are bad (found: {shown})", remedy, file=file.path
        )
    for row in file.rows(_COLUMNS):
        exchange = exchange_of(row, "wrong_answer")
        quotes = (row.text("quote"),) if row.text("quote") else ()
        right_answer, comment = row.text("right_answer"), _comment(row)
        case = BadCase(exchange, exchange.ticket, right_answer, comment, quotes, row.line)
        if is_rated and (rating := _rating(row)) not in complaints:
            yield case, "not rated as bad" if rating else "not rated"
        else:
            yield case, exchange.reason_to_skip


def _ratings(file: LogFile) -> tuple[set[str], bool]:
    """The ratings that a file has, and whether it has a column for them."""
    seen, is_rated, unread = set[str](), False, dict[str, bool]()
    for row in file.rows(_COLUMNS):
        is_rated = is_rated or bool(row.columns.keys() & {"rating", "thumbs_down"})
        if len(seen) < _MOST_RATINGS:
            seen |= {_rating(row)} - {""}
        for name, cell in () if is_rated else row.others.items():
            unread[name] = unread.get(name, True) and isinstance(cell, str) and rating_key(cell) in THUMBS
    if not is_rated:
        remedy = "If a column has them, name it: --column rating=NAME."
        if thumbs := next((name for name, only_thumbs in unread.items() if only_thumbs), None):
            cause = f"the column `{thumbs}` seems to have ratings, so some rows may be good answers"
            raise InputError.of("ratings", cause, remedy.replace("NAME", shlex.quote(thumbs)), file=file.path)
        warn_user("no-ratings", "has no ratings, so every row is a bad case", remedy, file=str(file.path))
    return seen, is_rated


def _rating(row: Row) -> str:
    if "rating" not in row.fields and "thumbs_down" in row.fields:
        return "down" if row.text("thumbs_down").casefold() in _CHECKED else "none"
    value = _latest(row.fields.get("rating"))
    value = value.get("rating") if isinstance(value, dict) else value
    # Langfuse writes each score as a list, also in a CSV file.
    key = rating_key("" if value is None else str(value).strip().strip('[]"'))
    return "" if is_blank_mark(key) else key


def _comment(row: Row) -> str:
    value = _latest(row.fields.get("comment", row.fields.get("rating")))
    if isinstance(value, dict):  # Dify's feedback on a message.
        return str(value.get("content") or "").strip()
    return "" if value is None or "comment" not in row.fields else str(value).strip()


def _latest(value: Any) -> Any:
    return (value[-1] if value else None) if isinstance(value, list) else value
