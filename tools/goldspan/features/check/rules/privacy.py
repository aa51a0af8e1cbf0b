"""Personal data in an item's own words. A finding names the kind and the field, never the value."""

from collections.abc import Collection, Iterator

from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Item
from goldspan.core.text.normalize import words
from goldspan.core.text.personal_data import find_personal_data
from goldspan.features.check.rules.problem import Problem

_KINDS = {
    "phone": "a phone number",
    "email": "an email address",
    "card": "a card number",
    "iban": "an IBAN",
    "cn_id": "a Chinese ID number",
    "ssn": "a US social security number",
}
_REMEDY = "Replace it with a placeholder; if it is public, list it under `check.allowed_personal_data`."


def personal_data(entry: Entry, allowed: Collection[str]) -> Iterator[Problem]:
    """Finds personal data in an item's own words, but for allowed values and contacts from its evidence."""
    quoted = (
        span.quote[hit.start : hit.end]
        for span in entry.item.spans()
        for hit in find_personal_data(span.quote, ("phone", "email"))
    )
    public = {"".join(words(value)) for value in (*allowed, *quoted)}
    for field, text in _own_words(entry.item):
        for hit in find_personal_data(text, _KINDS):
            if (value := "".join(words(text[hit.start : hit.end]))) not in public:
                cause = f"`{field}` contains {_KINDS[hit.kind]} at character {hit.start + 1}"
                yield Problem(entry.finding("personal-data", cause, _REMEDY), value)


def _own_words(item: Item) -> Iterator[tuple[str, str]]:
    yield "question", item.question
    yield "ground_truth_answer", item.ground_truth_answer or ""
    yield from (("history", turn.content) for turn in item.history)
    for field in ("key_points", "forbidden_claims"):
        yield from ((field, str(claim)) for claim in getattr(item, field) if not hasattr(claim, "amount"))
