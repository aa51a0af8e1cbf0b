"""A feedback file's rows, as bad cases."""

from collections.abc import Iterator, Sequence

from goldspan.core.model.errors import InputError
from goldspan.features.logs.query_logs import EXCHANGE_COLUMNS, LogFile, exchange_of
from goldspan.features.logs.rules.bad_cases import BadCase, bad_ratings, rating_key
from goldspan.services.tables.reader import Row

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
        *("评价", "评分", "feedback", "反馈", "score"),
    ],
    "thumbs_down": ["downvoted", "disliked", "点踩"],
    "comment": ["comments", "reason", "note", "notes", "备注", "原因", "feedback", "反馈"],
    "quote": ["evidence", "原文", "依据"],
}
_CHECKED = frozenset(("1", "true", "yes", "y", "x", "是"))
_MOST_RATINGS = 50


def read_feedback(file: LogFile, bad: Sequence[str] = ()) -> Iterator[tuple[BadCase, str | None]]:
    """Each row, with the reason if it is no bad case. In a file with no ratings, all are."""
    seen: set[str] = set()
    for row in file.rows(_COLUMNS):
        if len(seen) < _MOST_RATINGS:
            seen |= {_rating(row)} - {""}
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
        exchange = exchange_of(row._replace(fields=row.fields | {"answer": row.text("wrong_answer")}))
        quotes = (row.text("quote"),) if row.text("quote") else ()
        right_answer, comment = row.text("right_answer"), row.text("comment")
        case = BadCase(exchange, exchange.ticket, right_answer, comment, quotes, row.line)
        if seen and (rating := _rating(row)) not in complaints:
            yield case, "not rated as bad" if rating else "not rated"
        else:
            yield case, exchange.fault


def _rating(row: Row) -> str:
    if "rating" not in row.fields and "thumbs_down" in row.fields:
        return "down" if row.text("thumbs_down").casefold() in _CHECKED else "none"
    return rating_key(row.text("rating"))
