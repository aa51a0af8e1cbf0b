"""What becomes of an item's key points and forbidden claims when a person corrects its answer.

The aim is that the new answer passes and the outdated one fails. Claims follow the answer to its new values
or words. If the outdated answer would pass even so, a claim is added that tells the two apart.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from goldspan.core.model.claims import missing_quantities, quantities_in, states
from goldspan.core.model.item import Claim, Item
from goldspan.core.model.reviews import Label
from goldspan.core.text.keywords import keywords
from goldspan.core.text.normalize import WORD, words
from goldspan.core.text.prose import plain_prose
from goldspan.core.text.stance import clauses, is_negative
from goldspan.features.review.rules.carry_over import carry_over
from goldspan.features.review.rules.same_facts import same_facts

ANSWERING = ("answer", "clarify")
"""The behaviours for which the words of a reference answer matter."""
# A longer stretch of the new answer is somebody's phrasing, and right answers would lack it.
_MOST_WORDS_GAINED = 2


class Grounds(NamedTuple):
    """The documents' side of a correction."""

    cited: str
    """The text of the evidence as the label leaves it."""
    changes: Sequence[tuple[str, str]] = ()
    """Old and new text of what changed."""


def answered(item: Item, label: Label, grounds: Grounds) -> Item:
    """Gives the item the label's behaviour, answer and claims."""
    behavior, old, written = label.expected_behavior, item.ground_truth_answer, _written_claims(item, label)
    if behavior != item.expected_behavior:
        query_type = None if item.query_type == "unanswerable" else item.query_type
        # An answer and its claims were written for the other behaviour, unless a person says that they hold.
        if not (label.answer_holds and behavior in ANSWERING and item.expected_behavior in ANSWERING):
            item = item.but(ground_truth_answer=label.answer, key_points=(), forbidden_claims=())
        item = item.but(
            expected_behavior=behavior, query_type="unanswerable" if behavior == "abstain" else query_type
        )
        return item.but(**written)
    if not label.answer or label.answer == old:
        return item.but(ground_truth_answer=old if label.answer or label.answer_holds else None, **written)
    new = _followed(item, label.answer, grounds).but(**written)
    return told_apart(item, new, label, grounds.cited)


def meets_claims(answer: str, item: Item) -> bool:
    """Whether an answer makes all of the item's key points, and none of its forbidden claims."""
    made = (
        states(answer, point) or not states(item.ground_truth_answer or "", point)
        for point in item.key_points
    )
    return all(made) and not any(states(answer, claim) for claim in item.forbidden_claims)


def _written_claims(item: Item, label: Label) -> dict[str, list[Claim]]:
    """The claims that the person wrote. One that is spelled like a stored claim keeps its kind."""
    stored = {str(claim): claim for claim in (*item.key_points, *item.forbidden_claims)}
    written = {"key_points": label.key_points, "forbidden_claims": label.forbidden_claims}
    given = {name: claims for name, claims in written.items() if claims is not None}
    return {name: [stored.get(str(one), one) for one in claims] for name, claims in given.items()}


def _followed(item: Item, answer: str, grounds: Grounds) -> Item:
    old, cited = item.ground_truth_answer or "", grounds.cited
    by_answer, by_evidence = carry_over(item, [(old, answer)]), carry_over(item, grounds.changes)
    points = []
    for point, *carried in zip(item.key_points, by_answer.key_points, by_evidence.key_points, strict=True):
        stated = [
            one for one in (*carried, point, *_reworded(point, old, answer, cited)) if states(answer, one)
        ]
        # A point that the old answer did not spell out either stands while the evidence supports it.
        implied = [one for one in (point, carried[1]) if not missing_quantities(cited, one)]
        points += (stated or ([] if states(old, point) else implied))[:1]
    was_cited = "\n".join(span.quote for span in item.spans())
    forbidden = (
        claim
        for claim in by_answer.forbidden_claims
        if not states(answer, claim) and (states(was_cited, claim) or not states(cited, claim))
    )
    return item.but(
        ground_truth_answer=answer, key_points=_distinct(points), forbidden_claims=_distinct(forbidden)
    )


def _reworded(point: Claim, old: str, new: str, cited: str) -> Iterator[str]:
    """The words that took the point's place in the answer, if the evidence has them too."""
    wanted, before, after = words(str(point)), words(old), list(WORD.finditer(new))
    at = next((n for n in range(len(before)) if before[n : n + len(wanted)] == wanted), None)
    if at is None:
        return
    steps = SequenceMatcher(
        None, before, [word[0].casefold() for word in after], autojunk=False
    ).get_opcodes()
    taken = [
        number
        for step, start, end, new_start, new_end in steps
        if start < at + len(wanted) and at < end
        for number in range(new_start, new_end)
        if step != "equal" or at <= start + number - new_start < at + len(wanted)
    ]
    if 0 < len(taken) <= len(wanted) + _MOST_WORDS_GAINED:
        phrase = new[after[taken[0]].start() : after[taken[-1]].end()]
        if states(cited, phrase) and not states(old, phrase):
            yield phrase


def told_apart(old: Item, new: Item, label: Label, cited: str) -> Item:
    """Adds a claim if the outdated answer would pass, but never to a list that the label itself gives."""
    outdated, answer = old.ground_truth_answer or "", new.ground_truth_answer or ""
    if not outdated or new.expected_behavior != "answer":
        return new
    if not meets_claims(outdated, new) or same_facts(outdated, answer, old.question):
        return new
    gained = [one.written for one in quantities_in(answer) if missing_quantities(outdated, one.written)]
    if gained and not new.key_points:
        return new  # Without key points, the reference's amounts decide.
    supported = [value for value in gained if not missing_quantities(cited, value)]
    if supported and label.key_points is None and missing_quantities(answer, outdated):
        return new.but(key_points=_distinct([*new.key_points, *supported]))
    if label.forbidden_claims is not None:
        return new
    return new.but(forbidden_claims=[*new.forbidden_claims, *_overturned(old, new, cited)])


def _overturned(old: Item, new: Item, cited: str) -> Iterator[str]:
    """The outdated answer's clauses that the new answer contradicts, and does not merely reword."""
    outdated, answer = (plain_prose(item.ground_truth_answer or "") for item in (old, new))
    reversed_ = is_negative(outdated) != is_negative(answer)
    lost_point = len(new.key_points) < len(old.key_points)
    replaced = lost_point or bool((keywords(answer) - keywords(outdated)) & keywords(cited))
    values = [[one.written for one in quantities_in(text)] for text in (outdated, answer)]
    swapped = values[0] != values[1] and sorted(values[0]) == sorted(values[1])
    standing = keywords(f"{old.question}\n{answer}\n{cited}")
    for clause in clauses(outdated):
        own = keywords(clause)
        if not own or states(answer, clause) or states(cited, clause):
            continue
        has_wrong_value = missing_quantities(answer, clause) or (swapped and quantities_in(clause))
        if reversed_ or has_wrong_value or (replaced and own - standing):
            yield clause


def _distinct(claims: Iterable[Claim]) -> list[Claim]:
    return list(dict.fromkeys(claims))
