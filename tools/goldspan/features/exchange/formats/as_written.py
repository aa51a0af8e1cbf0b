"""The rows of a sheet that goldspan did not write, made into rows as it would write them."""

from collections.abc import Iterable, Iterator
from typing import Any

from goldspan.core.text.fillers import is_blank_mark
from goldspan.features.exchange.formats import sheet
from goldspan.features.exchange.formats.behavior_words import behavior_instead_of_answer
from goldspan.services.tables.payloads import answer_in, conversation, is_payload, payload
from goldspan.services.tables.reader import Row

_ANSWER = "ground_truth_answer"
# In these, "None" or "-" may be meant as it is written.
_FREE_TEXT = (
    "id",
    "question",
    _ANSWER,
    "role",
    "scopes",
    "group",
    "tags",
    "notes",
    "labelled_by",
    "chunk_ids",
)
_LISTS = ("key_points", "forbidden_claims")
_OF_A_QUOTE = ("evidence", "document", "start_char")


def tidied(row: Row) -> Row:
    """Drops cells such as "N/A", unpacks JSON, and reads a behaviour given as an answer."""
    fields = {
        name: cell
        for name, cell in row.fields.items()
        if name in _FREE_TEXT or not (isinstance(cell, str) and is_blank_mark(cell))
    }
    others = dict(row.others)
    if is_payload(row, "question") and isinstance(asked := payload(row, "question"), str | list | dict):
        turns = [turn.stored() for turn in conversation(asked)]
        fields["question"] = turns.pop()["content"] if turns and turns[-1]["role"] == "user" else ""
        fields |= {"history": turns} if turns else {}
    if isinstance(asked := fields.get("question"), str) and not any(map(str.isalnum, asked)):
        del fields["question"]
    if is_payload(row, _ANSWER):
        fields[_ANSWER] = answer_in(payload(row, _ANSWER))
        given = row.fields.get(_ANSWER)
        others |= {row.columns[_ANSWER]: given} if given and not fields[_ANSWER] else {}
    for name in (_ANSWER, "evidence"):
        cell, quoted = fields.get(name), name == _ANSWER and "evidence" in fields
        behavior = behavior_instead_of_answer(cell) if isinstance(cell, str) else None
        # A row that quotes a document is not unanswerable.
        if behavior and not (quoted and behavior == "abstain") and "expected_behavior" not in row.fields:
            fields["expected_behavior"], others[row.columns[name]] = behavior, fields.pop(name)
    return row._replace(fields=fields, others=others)


def joined(rows: Iterable[Row]) -> Iterator[Row]:
    """Makes one row of those that a merged question spans, where the later ones only add quotes or points."""
    open_row: Row | None = None
    for row in rows:
        if open_row and (whole := _continued(open_row, row)):
            open_row = whole
            continue
        if open_row:
            yield open_row
        open_row = row
    if open_row:
        yield open_row


def _continued(first: Row, row: Row) -> Row | None:
    if row.columns.get("question") not in row.merged or "item_version" in first.fields:
        return None
    own = [name for name in row.fields if row.columns.get(name) not in row.merged]
    if not all(name in _LISTS or name.startswith(_OF_A_QUOTE) for name in own):
        return None
    fields, columns = dict(first.fields), dict(first.columns)
    fields |= {name: _below(fields.get(name), row.fields[name]) for name in own if name in _LISTS}
    numbers = range(1, sheet.MOST_QUOTES + 1)
    free = [n for n in numbers if not any(sheet.numbered(name, n) in fields for name in _OF_A_QUOTE)]
    new = [n for n in numbers if any(sheet.numbered(name, n) in own for name in _OF_A_QUOTE)]
    if len(new) > len(free):
        return None
    for old, number in zip(new, free, strict=False):
        for name in _OF_A_QUOTE:
            columns.setdefault(sheet.numbered(name, number), name)
            shared = name == "document" and sheet.numbered(name, old) not in row.columns
            if (source := name if shared else sheet.numbered(name, old)) in row.fields:
                fields[sheet.numbered(name, number)] = row.fields[source]
    others = {
        name: _below(first.others.get(name), cell)
        for name, cell in row.others.items()
        if name not in row.merged
    }
    return first._replace(fields=fields, others=first.others | others, columns=columns)


def _below(above: Any, cell: Any) -> Any:
    return cell if above in (None, cell) else f"{above}\n{cell}"
