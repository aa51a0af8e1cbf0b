"""One answer against its item and its reference, by rule, in English and Chinese."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.item import Behavior, Item
from goldspan.core.model.run import Retrieved
from goldspan.core.text.normalize import fold_typography, words
from goldspan.core.text.quantities import Amount, Day, split_at_quantities
from goldspan.core.text.units import in_base_unit
from goldspan.features.evaluate.rules.behavior import behavior_of, fits
from goldspan.features.evaluate.rules.evidence import Entries, is_relevant, shares
from goldspan.features.evaluate.rules.result import Basis

_DOES: dict[Behavior, str] = {
    "answer": "answered",
    "clarify": "asked back",
    "abstain": "abstained",
    "refuse": "refused",
}
_APOSTROPHE = re.compile(r"(?<=\w)'(?=\w)")
_ARTICLES = frozenset({"a", "an", "the"})
_CITATION_MARK = re.compile(r"[\[【]\^?\d{1,3}(?:\s?[-,，]\s?\d{1,3})*[\]】]")


@dataclass
class Marks:
    """Values of metrics, and the faults that fail the item."""

    metrics: dict[str, float] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    basis: Basis | None = None
    """The first check that failed, or else the one on which a pass rests."""

    def fail(self, basis: Basis, faults: Sequence[str]) -> None:
        """Adds the faults that one check found, if it found any."""
        if faults and not self.faults:
            self.basis = basis
        self.faults += faults


def mark_behavior(item: Item, answer: str, declared: Behavior | None) -> Marks:
    """Marks whether the system answered, asked back, abstained or refused as the item expects."""
    shown = declared or _inferred(item, without_citation_marks(answer))
    if fits(shown, item.expected_behavior):
        return Marks({"behavior": 1.0})
    did = _DOES[shown] if shown else "gave no answer"
    return Marks({"behavior": 0.0}, [f"{did}, and should have {_DOES[item.expected_behavior]}"])


def _inferred(item: Item, answer: str) -> Behavior | None:
    """What the item itself shows of a reply goes before the wording."""
    if item.ground_truth_answer and overlap(answer, item.ground_truth_answer).exact:
        return item.expected_behavior
    return (
        "answer" if item.expected_behavior == "answer" and _has_facts(item, answer) else behavior_of(answer)
    )


def _has_facts(item: Item, answer: str) -> bool:
    if item.key_points:
        return all(states(answer, point) for point in item.key_points)
    return quantities_stated(answer, item.ground_truth_answer or "")[0] == 1


def mark_content(item: Item, answer: str, min_overlap: float | None) -> Marks:
    """Marks what the answer says.

    Key points decide; failing those, the reference's amounts and dates; failing those, its words.
    """
    marks, answer = Marks(), without_citation_marks(answer)
    if item.forbidden_claims:
        made = [claim for claim in item.forbidden_claims if states(answer, claim)]
        marks.metrics["no_forbidden_claim"] = float(not made)
        marks.fail("forbidden_claims", [f"makes the forbidden claim: {claim}" for claim in made])
    if item.expected_behavior != "answer":
        return marks
    if item.key_points:
        lacking = [point for point in item.key_points if not states(answer, point)]
        marks.metrics["key_points"] = 1 - len(lacking) / len(item.key_points)
        marks.fail("key_points", [f"lacks the key point: {point}" for point in lacking])
        marks.basis = marks.basis or "key_points"
    if not (reference := item.ground_truth_answer):
        return marks
    words, (stated, missing) = overlap(answer, reference), quantities_stated(answer, reference)
    marks.metrics |= {"exact_match": float(words.exact), "f1": words.f1}
    if stated is not None:
        marks.metrics["quantities"] = stated
    if words.exact:
        # The reference is right even where a key point is worded otherwise.
        marks.faults, marks.basis = [], "exact_match"
    elif not item.key_points:
        marks.fail("amounts", [f"lacks the reference's {quantity}" for quantity in missing])
        if stated is not None:
            marks.basis = marks.basis or "amounts"
        elif min_overlap is not None:
            marks.basis = marks.basis or "word_overlap"
            if words.recall < min_overlap:
                marks.faults.append(f"has {words.recall:.0%} of the reference's words")
    return marks


def mark_grounding(item: Item, answer: str, passages: Sequence[str]) -> Marks:
    """Marks the share of the answer's amounts and dates that the passages or the question hold.

    It fails no item, since a right answer may work an amount out.
    """
    if not passages:
        return Marks()
    stated = quantities_stated("\n\n".join([item.question, *passages]), without_citation_marks(answer))[0]
    return Marks({} if stated is None else {"grounded_quantities": stated})


def mark_citations(entries: Entries, cited: Sequence[Retrieved], retrieved: Sequence[Retrieved]) -> Marks:
    """Marks the citations against the evidence. One counts only if it lies in what was retrieved."""
    cited = list(dict.fromkeys(cited))
    passages = [place for passage in retrieved for place in passage.places]
    real = [one for one in cited if one in retrieved or _inside(one.places, passages)]
    places = [place for one in real for place in one.places]
    marks = Marks(faults=["cites a passage that was not retrieved"] if len(real) < len(cited) else [])
    if entries:
        marks.metrics = {
            "citation_precision": sum(is_relevant(entries, *one.places) for one in real) / (len(cited) or 1),
            "citation_recall": sum(shares(entries, places)) / len(entries),
        }
    return marks


def _inside(cited: Sequence[Place], passages: Sequence[Place]) -> bool:
    # Mostly, since a quotation may bridge the white space between two chunks.
    outside = Place.covered([*cited, *passages]) - Place.covered(passages)
    return Place.covered(cited) > 0 and outside <= Place.covered(cited) / 10


class Overlap(NamedTuple):
    """How an answer's words compare with the reference's: equal or not, their F1 and their recall."""

    exact: bool
    f1: float
    recall: float


def without_citation_marks(answer: str) -> str:
    """The answer without marks such as "[2]", whose 2 is no amount and no word of it."""
    return _CITATION_MARK.sub("", answer)


def overlap(answer: str, reference: str) -> Overlap:
    """SQuAD's measures, with each Han character a word, and amounts and dates compared as values."""
    given, wanted = _tokens(answer), _tokens(reference)
    if not (given and wanted):
        same = answer.strip().casefold() == reference.strip().casefold()
        return Overlap(same, float(same), float(same))
    shared = (Counter(given) & Counter(wanted)).total()
    return Overlap(given == wanted, 2 * shared / (len(given) + len(wanted)), shared / len(wanted))


def quantities_stated(answer: str, reference: str) -> tuple[float | None, list[str]]:
    """The share of the reference's amounts and dates that the answer has, if any, and those that it lacks."""
    wanted, missing = missing_quantities("", reference), missing_quantities(answer, reference)
    return (1 - len(missing) / len(wanted) if wanted else None), missing


def _tokens(text: str) -> list[str]:
    return [token for part in split_at_quantities(text) for token in _tokens_of_part(part, text)]


def _tokens_of_part(part: str | Amount | Day, text: str) -> list[str]:
    if isinstance(part, Amount):
        value, unit = in_base_unit(part.value, part.unit)
        return [f"{value.normalize():f}", *unit.casefold().split()]
    if isinstance(part, Day) and part.month is not None:
        return [str(number) for number in (part.year, part.month, part.day) if number is not None]
    written = part if isinstance(part, str) else text[part.start : part.end].removesuffix("年")
    return [word for word in words(_APOSTROPHE.sub("", fold_typography(written))) if word not in _ARTICLES]
