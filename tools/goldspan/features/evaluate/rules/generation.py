"""One answer against its item and its reference, by rule, in English and Chinese."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldspan.core.model.chunk import Place
from goldspan.core.model.claims import stances, states
from goldspan.core.model.item import Behavior, Claim, Item
from goldspan.core.model.run import Retrieved
from goldspan.core.text.negation import DENIAL
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.stance import ASKS_ABOUT_PAST, opening_verdict
from goldspan.features.evaluate.rules.behavior import assertions, behavior_of, fits
from goldspan.features.evaluate.rules.evidence import Entries, is_relevant, shares
from goldspan.features.evaluate.rules.overlap import needed_share, overlap, telling_share
from goldspan.features.evaluate.rules.reference import (
    check_quantities,
    grounded_share,
    reversed_clause,
    same_verdict,
)
from goldspan.features.evaluate.rules.result import Basis

_DOES: dict[Behavior, str] = {
    "answer": "answered",
    "clarify": "asked back",
    "abstain": "abstained",
    "refuse": "refused",
}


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
    shown = declared or _inferred(item, answer)
    if fits(shown, item.expected_behavior):
        return Marks({"behavior": 1.0})
    did = _DOES[shown] if shown else "gave no answer"
    return Marks({"behavior": 0.0}, [f"{did}, and should have {_DOES[item.expected_behavior]}"])


def _inferred(item: Item, answer: str) -> Behavior | None:
    """What the item itself shows of a reply goes before the wording."""
    if item.ground_truth_answer and overlap(answer, item.ground_truth_answer).exact:
        return item.expected_behavior
    shown = behavior_of(answer)
    return "answer" if shown != "answer" == item.expected_behavior and _has_facts(item, answer) else shown


def _has_facts(item: Item, answer: str) -> bool:
    if item.key_points:
        return all(_makes_point(item, answer, point) for point in item.key_points)
    reference = item.ground_truth_answer or ""
    if (quantities := check_quantities(item.question, answer, reference)).decides:
        return not quantities.missing
    return bool(reference) and telling_share(item.question, assertions(answer), reference) > 0.5


def mark_content(item: Item, answer: str, min_overlap: float | None) -> Marks:
    """Marks what the answer says.

    Key points decide; failing those, the reference's yes or no and its amounts and dates; failing those, its
    words. With no `min_overlap`, words are left to a judge.
    """
    marks = Marks()
    if item.forbidden_claims:
        made = [claim for claim in item.forbidden_claims if states(answer, claim)]
        marks.metrics["no_forbidden_claim"] = float(not made)
        marks.fail("forbidden_claims", [f"makes the forbidden claim: {claim}" for claim in made])
    if item.expected_behavior != "answer":
        return marks
    if item.key_points:
        lacking = [point for point in item.key_points if not _makes_point(item, answer, point)]
        marks.metrics["key_points"] = 1 - len(lacking) / len(item.key_points)
        marks.fail("key_points", [f"lacks the key point: {point}" for point in lacking])
        marks.basis = marks.basis or "key_points"
    if item.ground_truth_answer:
        _mark_against_reference(marks, item, answer, min_overlap)
    return marks


def _makes_point(item: Item, answer: str, point: Claim) -> bool:
    """A key point may be what the right answer denies, or what used to be so."""
    found, in_reference = stances(answer, point), stances(item.ground_truth_answer or "", point)
    serving = {"stated"} if "stated" in in_reference else {"stated", *in_reference}
    if ASKS_ABOUT_PAST.search(item.question):
        serving.add("past")
    if not in_reference and DENIAL.search(plain_prose(item.question)):
        serving.add("denied")
    return not found.isdisjoint(serving)


def _mark_against_reference(marks: Marks, item: Item, answer: str, min_overlap: float | None) -> None:
    texts = item.question, answer, item.ground_truth_answer or ""
    words, quantities, verdict = overlap(*texts[1:]), check_quantities(*texts), same_verdict(*texts)
    marks.metrics |= {"exact_match": float(words.exact), "f1": words.f1}
    if quantities.share is not None:
        marks.metrics["quantities"] = quantities.share
    if words.exact:
        # The reference is right even where a key point is worded otherwise.
        marks.faults, marks.basis = (
            [],
            "key_points" if marks.metrics.get("key_points") == 1 else "exact_match",
        )
        return
    if verdict is False:
        marks.fail("yes_or_no", ["its yes or no is not the reference's"])
    if item.key_points:
        return
    marks.fail("amounts", [f"lacks the reference's {one.written}" for one in quantities.missing])
    if (
        verdict is None
        and min_overlap is not None
        and not marks.faults
        and (clause := reversed_clause(*texts))
    ):
        marks.fail("yes_or_no", [f"says the opposite of: {clause}"])
    if quantities.decides or verdict:
        marks.basis = marks.basis or ("amounts" if quantities.decides else "yes_or_no")
    elif min_overlap is not None:
        reason = opening_verdict(plain_prose(texts[2]))[1] or texts[2]
        share = telling_share(item.question, answer, reason)
        if share < needed_share(item.question, reason, min_overlap):
            marks.fail("word_overlap", [f"has {share:.0%} of the reference's words"])
        marks.basis = marks.basis or "word_overlap"


def mark_grounding(item: Item, answer: str, passages: Sequence[str]) -> Marks:
    """Marks the share of the answer's amounts and dates that the passages or the question hold.

    It fails no item, since a right answer may work an amount out.
    """
    share = grounded_share(answer, [item.question, *passages])
    return Marks({} if share is None else {"grounded_quantities": share})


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
