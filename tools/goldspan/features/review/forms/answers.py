"""Reading a filled form. Platforms accept answers that make no sense, so they are checked here."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from goldspan.core.model.item import AnyOfClaim, Behavior, Claim
from goldspan.core.model.reviews import Label
from goldspan.features.review.forms.form import NO_PASSAGE, RETIRE, passage_name
from goldspan.features.review.forms.ticket import Ticket, box_digest

Values = Mapping[str, str | Sequence[str]]
_DASHES = "-－–—"


class FilledForm(NamedTuple):
    """One person's answers, with the reason if they cannot count."""

    label: Label | None
    """Without its quotes, which are yet to be found."""
    quotes: list[str]
    note: str | None
    problem: str | None


def read_form(values: Values, ticket: Ticket) -> FilledForm:
    """Turns a response into a label."""
    note, behavior = _typed(values, "note") or None, values.get("behavior")
    # The first release offered retiring under `holds`.
    if RETIRE in (behavior, values.get("holds")):
        return FilledForm(Label(retire=True), [], note, None)
    quotes = [quote.strip() for quote in re.split(r"\n\s*\n", _typed(values, "quotes")) if quote.strip()]
    if behavior not in get_args(Behavior):
        return FilledForm(None, quotes, note, "it leaves a required question open")
    ticked = set(values.get("passages") or ())
    numbers = {passage_name(number): number for number in range(1, ticket.passages + 1)}
    answer = _answer(values, ticket)
    label = Label.model_validate(
        {
            "expected_behavior": behavior,
            "cited": [number for name, number in numbers.items() if name in ticked],
            "answer_holds": values.get("holds") != "no" and not answer,
            "answer": answer or None,
            "key_points": _claims(values, ticket, "key_points"),
        }
    )
    if empty := sorted(ticked - {*numbers, NO_PASSAGE}):
        return FilledForm(label, quotes, note, f"it ticks {empty[0]}, and the record has no such passage")
    both = NO_PASSAGE in ticked and len(ticked) > 1
    return FilledForm(label, quotes, note, "it ticks a passage and `none` as well" if both else None)


def _typed(values: Values, name: str) -> str:
    return str(values.get(name) or "").strip()


def _is_untouched(values: Values, ticket: Ticket, name: str) -> bool:
    return box_digest(_typed(values, name)) == ticket.prefilled.get(name)


def _answer(values: Values, ticket: Ticket) -> str:
    """The new answer. What the box started with is one only if it was a proposal, for this behaviour."""
    is_proposal = ticket.proposes and values.get("behavior") == ticket.behavior
    return (
        _typed(values, "new_answer") if is_proposal or not _is_untouched(values, ticket, "new_answer") else ""
    )


def _claims(values: Values, ticket: Ticket, name: str) -> list[Claim] | None:
    """The claims that a person wrote. None for a box that was left alone, whose claims follow the answer."""
    if not (typed := _typed(values, name)) or _is_untouched(values, ticket, name):
        return None
    lines = (line.strip() for line in typed.splitlines() if line.strip().strip(_DASHES))
    wordings = (tuple(one.strip() for one in line.split(" / ") if one.strip()) for line in lines)
    return [AnyOfClaim(any_of=one) if len(one) > 1 else one[0] for one in wordings]
