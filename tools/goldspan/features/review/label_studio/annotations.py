"""A task's annotations and drafts as responses."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from goldspan.core.model.record import digest_of
from goldspan.features.review.backend import MarkedText, Response
from goldspan.features.review.forms.form import passage_name
from goldspan.features.review.label_studio.interface import SEVERAL, TEXT

_WEIGHT = {"discarded": 0, "draft": 1, "submitted": 2}


def responses_of(task: Any, drafts: Sequence[Any], emails: Mapping[int, str]) -> tuple[Response, ...]:
    """One response for each account. Label Studio lets a person annotate twice; their last one stands."""
    found = [_response(task, draft, draft["user"], "draft") for draft in drafts]
    for row in task["annotations"]:
        author, editor = _email(row["completed_by"], emails), _email(row["updated_by"], emails)
        if editor and editor != author:
            # Any account may change any annotation, which is then nobody's own judgment.
            found.append(_response(task, row, editor, "submitted", in_place_of=author))
        else:
            found.append(_response(task, row, author, "discarded" if row["was_cancelled"] else "submitted"))
    ordered = sorted(found, key=lambda one: (_WEIGHT[one.status], one.at))
    return tuple({one.id: one for one in ordered}.values())


def _email(user: Any, emails: Mapping[int, str]) -> str:
    user_id = user["id"] if isinstance(user, dict) else user
    return "" if user_id is None else emails.get(user_id, f"user-{user_id}")


def _response(
    task: Any, row: Any, user: str, status: Literal["submitted", "draft", "discarded"], in_place_of: str = ""
) -> Response:
    results = [one for one in row["result"] or () if "value" in one]
    # Every server counts its tasks from 1, so the id needs the task's time too.
    key = digest_of([task["id"], task["created_at"], user, in_place_of])[:32]
    at, marks = datetime.datetime.fromisoformat(row["updated_at"]), tuple(_marks(task["data"], results))
    return Response(key, user, status, at, dict(_values(results)), marks, "not-own" if in_place_of else "")


def _values(results: Sequence[Any]) -> Iterator[tuple[str, str | Sequence[str]]]:
    for one in results:
        name, value = one["from_name"], one["value"]
        if one["type"] == "textarea":
            yield name, "\n\n".join(value["text"])
        elif one["type"] == "choices" and value["choices"]:
            yield (
                name.removeprefix(SEVERAL),
                value["choices"] if name.startswith(SEVERAL) else value["choices"][0],
            )


def _marks(data: Mapping[str, Any], results: Sequence[Any]) -> Iterator[MarkedText]:
    numbers = {TEXT + passage_name(number).lower(): number for number in range(1, len(data))}
    for one in results:
        if one["type"] == "labels" and (name := one["to_name"]) in numbers and name in data:
            # The offsets are in code points. The text beside them is the browser's, with other line ends.
            start, end = one["value"]["start"], one["value"]["end"]
            if words := (marked := data[name][start:end]).strip():
                yield MarkedText(numbers[name], start + marked.index(words), words)
