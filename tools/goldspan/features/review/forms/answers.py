"""Reading a filled form. Platforms accept answers that make no sense, so they are checked here."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from goldspan.core.model.item import AnyOfClaim, Behavior, Claim
from goldspan.core.model.reviews import Asking, Label
from goldspan.features.review.forms.form import CLAIM_BOXES, NO_PASSAGE, RETIRE, passage_name
from goldspan.features.review.forms.ticket import Acceptance, Ticket, box_digest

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
    written = _proposed(values, ticket, cited) | _edited(values, ticket)
    same_as = numbers.get(_typed(values, "alternative_to"))
    label = Label.model_validate(
        {
            "expected_behavior": behavior,
            "cited": cited,
            "alternatives": [(number, same_as) for number in cited if same_as and number in ticket.new_text],
            "answer_holds": values.get("holds") != "no" and not written.get("answer"),
            **written,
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


def _edited(values: Values, ticket: Ticket) -> dict[str, object]:
    """The fields of the label that the person wrote themselves."""
    edited: dict[str, object] = {
        name: _claims(text) for name in CLAIM_BOXES if (text := _new_text(values, ticket, name))
    }
    if answer := _new_text(values, ticket, "new_answer"):
        edited["answer"] = answer
    if question := _new_text(values, ticket, "new_question"):
        asking = ticket.proposal and ticket.proposal.asking
        edited["asking"] = Asking(question=question, history=asking.history if asking else ())
    return edited


def _proposed(values: Values, ticket: Ticket, cited: Sequence[int]) -> dict[str, object]:
    """The fields of the proposal that the person let stand."""
    if not (proposal := ticket.proposal):
        return {}
    taken: dict[str, object] = {"asking": proposal.asking} if _typed(values, "new_question") else {}
    rests_on = set(proposal.cited) & set(ticket.new_text)
    declined = proposal.answer and (values.get("holds") == "yes" or not _typed(values, "new_answer"))
    fits = values.get("behavior") == proposal.expected_behavior and rests_on <= set(cited)
    # Beside a person's own answer, the claims that they left alone follow that answer.
    if declined or not fits or _new_text(values, ticket, "new_answer"):
        return taken
    return taken | {name: getattr(proposal, name) for name in ("answer", *CLAIM_BOXES)}


def _new_text(values: Values, ticket: Ticket, name: str) -> str:
    """What a box holds, unless that is what it started with."""
    text = _typed(values, name)
    return text if box_digest(text) != ticket.prefilled.get(name) else ""


def _claims(typed: str) -> list[Claim]:
    lines = (line.strip() for line in typed.splitlines() if line.strip().strip(_DASHES))
    wordings = (tuple(one.strip() for one in line.split(" / ") if one.strip()) for line in lines)
    return [AnyOfClaim(any_of=one) if len(one) > 1 else one[0] for one in wordings]
