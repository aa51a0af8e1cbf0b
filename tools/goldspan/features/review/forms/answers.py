"""Reading a filled form. Platforms accept answers that make no sense, so they are checked here."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from goldspan.core.model.item import AnyOfClaim, Behavior, Claim
from goldspan.core.model.reviews import Label
from goldspan.features.review.forms.form import CLAIM_BOXES, NO_PASSAGE, RETIRE, passage_name
from goldspan.features.review.forms.ticket import Acceptance, Ticket, box_digest
from goldspan.features.review.rules.correction import ANSWERING

Values = Mapping[str, str | Sequence[str]]
_DASHES = "-－–—"


class FilledForm(NamedTuple):
    """One person's answers, with the reason if they cannot count."""

    label: Label | None
    """Without its quotes, which are yet to be found."""
    quotes: list[str]
    note: str | None
    problem: str
    """By its name in `REFUSALS`; empty where there is none."""


def read_form(values: Values, ticket: Ticket) -> FilledForm:
    """Turns a response into a label."""
    note, behavior = _typed(values, "note") or None, values.get("behavior")
    if ticket.shared:
        return _read_shared(values, ticket.shared[0], note)
    # The first release offered retiring under `holds`.
    if RETIRE in (behavior, values.get("holds")):
        return FilledForm(Label(retire=True), [], note, "")
    quotes = [quote.strip() for quote in re.split(r"\n\s*\n", _typed(values, "quotes")) if quote.strip()]
    if behavior not in get_args(Behavior):
        return FilledForm(None, quotes, note, "open-question")
    ticked = set(values.get("passages") or ())
    numbers = {passage_name(number): number for number in range(1, ticket.passages + 1)}
    cited = [number for name, number in numbers.items() if name in ticked]
    written = _written(values, ticket, cited)
    same_as = numbers.get(_typed(values, "alternative_to"))
    label = Label.model_validate(
        {
            "expected_behavior": behavior,
            "cited": cited,
            "alternatives": [(number, same_as) for number in cited if same_as and number in ticket.new_text],
            "answer_holds": values.get("holds") != "no" and "new_answer" not in written,
            "answer": written.get("new_answer"),
            **{name: _claims(written[name]) for name in CLAIM_BOXES if name in written},
        }
    )
    if ticked - {*numbers, NO_PASSAGE}:
        return FilledForm(label, quotes, note, "no-such-passage")
    return FilledForm(label, quotes, note, "none-and-tick" if NO_PASSAGE in ticked and cited else "")


def _read_shared(values: Values, item: Acceptance, note: str | None) -> FilledForm:
    if values.get("accept") == "yes" and str(item.number) not in (values.get("apart") or ()):
        return FilledForm(item.label, [], note, "")
    return FilledForm(None, [], note, "one-by-one")


def _typed(values: Values, name: str) -> str:
    return str(values.get(name) or "").strip()


def _written(values: Values, ticket: Ticket, cited: Sequence[int]) -> dict[str, str]:
    """The boxes that change the item: those that the person edited, and a proposal that they let stand."""
    boxes = {name: text for name in ("new_answer", *CLAIM_BOXES) if (text := _typed(values, name))}
    edited = {name: text for name, text in boxes.items() if box_digest(text) != ticket.prefilled.get(name)}
    keeps_old_answer = values.get("holds") == "yes" and "new_answer" in ticket.proposes
    fits = values.get("behavior") in ANSWERING and set(ticket.proposed_for) <= set(cited)
    # Beside a person's own answer, claims that they left alone follow that answer.
    if "new_answer" in edited or keeps_old_answer or not fits:
        return edited
    return {name: boxes[name] for name in ticket.proposes if name in boxes} | edited


def _claims(typed: str) -> list[Claim]:
    lines = (line.strip() for line in typed.splitlines() if line.strip().strip(_DASHES))
    wordings = (tuple(one.strip() for one in line.split(" / ") if one.strip()) for line in lines)
    return [AnyOfClaim(any_of=one) if len(one) > 1 else one[0] for one in wordings]
