"""What a label means for a task: its evidence, whether it can stand, and whether two labels agree."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from goldspan.core.model.chunk import Place
from goldspan.core.model.claims import states
from goldspan.core.model.evidence import Span, place_of
from goldspan.core.model.item import Claim, Item
from goldspan.core.model.reviews import Asking, Label
from goldspan.features.review.rules.correction import ANSWERING, Grounds, answered
from goldspan.features.review.rules.refusals import refusal
from goldspan.features.review.rules.same_facts import same_facts
from goldspan.features.review.rules.task import OfferedPassage, Task


def fits(task: Task, label: Label) -> bool:
    """Whether the label's passages and quotes are all still in the task."""
    in_range = all(number <= len(task.passages) for number in chain(label.cited, *label.alternatives))
    return in_range and all(quote in task.quoted for quote in label.quotes)


def with_quotes(task: Task, label: Label, quotes: Sequence[Span]) -> Label:
    """Adds freshly pinned quotes. Quoting from a passage cites it, so that agreement counts it as a tick."""
    cited = set(label.cited)
    for place in map(place_of, quotes):
        containing = {n for n, one in enumerate(task.passages, 1) if among(place, [one.excerpt.place])}
        cited |= containing if len(containing) == 1 else set()
    return label.model_copy(update={"cited": tuple(sorted(cited)), "quotes": tuple(quotes)})


def evidence_of(task: Task, label: Label) -> list[list[OfferedPassage]]:
    """The evidence that a label cites, as entries of alternatives.

    A quote replaces the passage it narrows.
    """
    chosen = {number: task.passages[number - 1] for number in sorted(label.cited)}
    for alternative, evidence in (pair for pair in label.alternatives if pair[0] in chosen):
        chosen[alternative] = replace(chosen[alternative], entry=task.passages[evidence - 1].entry)
    order = [*chosen, *(n for n in range(1, len(task.passages) + 1) if n not in chosen)]
    narrowed: set[int] = set()
    added: list[OfferedPassage] = []
    for quote in dict.fromkeys(label.quotes):
        excerpt = task.quoted[quote]
        number = next((n for n in order if among(excerpt.place, [task.passages[n - 1].excerpt.place])), None)
        if number is None or number in narrowed:
            added.append(OfferedPassage(excerpt, quote))
        else:
            shown = task.passages[number - 1]
            origin = shown.origin.model_copy(update={"coarse": False})
            chosen[number] = replace(shown, excerpt=excerpt, origin=origin)
            narrowed.add(number)
    entries: dict[object, list[OfferedPassage]] = {}
    for passage in [*(chosen[number] for number in sorted(chosen)), *added]:
        entries.setdefault(passage.excerpt.place if passage.entry is None else passage.entry, []).append(
            passage
        )
    return list(entries.values())


def places_of(task: Task, label: Label) -> list[Place]:
    """The places of all the passages that a label cites."""
    return [passage.excerpt.place for entry in evidence_of(task, label) for passage in entry]


def cited_text(task: Task, label: Label) -> str:
    """The text of all the passages that a label cites."""
    return "\n".join(passage.excerpt.text for entry in evidence_of(task, label) for passage in entry)


def answered_item(task: Task, label: Label) -> Item:
    """The task's item with the label's behaviour, answer and claims."""
    return answered(task.item, label, Grounds(cited_text(task, label), task.changed_texts))


def flaw(task: Task, label: Label) -> str:
    """Why the label would not make a sound item; empty where it would."""
    return refusal(flaw_code(task, label))


def flaw_code(task: Task, label: Label) -> str:
    """The label's flaw, by its name in `REFUSALS`."""
    if label.retire:
        return ""
    entries, behavior, item = evidence_of(task, label), label.expected_behavior, task.item
    barred = any(not any(passage.excerpt.readable for passage in entry) for entry in entries)
    answer = label.answer or (item.ground_truth_answer if label.answer_holds else None)
    by_documents = (
        item.gold_documents and behavior == item.expected_behavior and not task.judged.document_problem
    )
    faults = {
        f"{behavior}-uncited": behavior in ("answer", "refuse") and not (entries or by_documents),
        "abstain-cited": behavior == "abstain" and bool(entries),
        "refuse-readable": behavior == "refuse" and not barred,
        "barred": behavior != "refuse" and barred,
        "no-new-answer": (
            behavior == "answer" == item.expected_behavior
            and item.ground_truth_answer is not None
            and not answer
        ),
        "forbids-answer": any(states(answer or "", claim) for claim in label.forbidden_claims or ()),
    }
    return next((code for code, present in faults.items() if present), "")


def proposal_flaw(task: Task) -> str:
    """Why the task cannot simply be accepted; empty where it can."""
    if task.proposal is None:
        return "it has no proposal"
    return flaw(task, Label(expected_behavior=task.item.expected_behavior, cited=task.proposal))


def agree(task: Task, one: Label, other: Label) -> bool:
    """Whether two labels give the same behaviour and evidence, and answers with the same facts."""
    if one.retire or other.retire:
        return one.retire == other.retire
    ours, theirs = places_of(task, one), places_of(task, other)
    return (
        one.expected_behavior == other.expected_behavior
        and all(among(place, theirs) for place in ours)
        and all(among(place, ours) for place in theirs)
        and set(one.alternatives) == set(other.alternatives)
        and (one.asking or Asking.of(task.item)) == (other.asking or Asking.of(task.item))
        and _same_answer(task, one, other)
    )


def among(place: Place, others: Sequence[Place]) -> bool:
    """Whether one of the others is the same passage, give or take its edges."""
    return any(2 * place.overlap(other) > min(place.length, other.length) for other in others)


def tightest(task: Task, labels: Sequence[Label]) -> Label:
    """Of labels that agree, the one that narrowed the evidence most, and then has the fullest answer."""
    return min(labels, key=lambda one: (sum(p.length for p in places_of(task, one)), -len(one.answer or "")))


def _same_answer(task: Task, one: Label, other: Label) -> bool:
    ours, theirs = answered_item(task, one), answered_item(task, other)
    first, second, reference = (item.ground_truth_answer or "" for item in (ours, theirs, task.item))
    agreed = one.expected_behavior not in ANSWERING or same_facts(
        first, second, task.item.question, reference
    )
    # Claims that nobody wrote follow the answers, and so agree if those do.
    written = [
        name
        for name in ("key_points", "forbidden_claims")
        if getattr(one, name) is not None or getattr(other, name) is not None
    ]
    return agreed and all(_same_claims(getattr(ours, name), getattr(theirs, name)) for name in written)


def _same_claims(ours: Sequence[Claim], theirs: Sequence[Claim]) -> bool:
    return all(
        any(same_facts(str(claim), str(other)) for other in others)
        for claims, others in ((ours, theirs), (theirs, ours))
        for claim in claims
    )
