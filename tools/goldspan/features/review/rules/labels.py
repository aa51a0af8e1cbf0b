"""What a label means for a task: its evidence, whether it can stand, and whether two labels agree."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.model.reviews import Label
from goldspan.core.text.normalize import letters_and_numbers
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


def place_of(pinned: Span) -> Place:
    """Where a pinned span stands."""
    return Place(pinned.doc_id, pinned.start_char or 0, pinned.end_char or 0)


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


def flaw(task: Task, label: Label) -> str:
    """Why the label would not make a sound item; empty where it would."""
    if label.retire:
        return ""
    entries, behavior = evidence_of(task, label), label.expected_behavior
    barred = any(not any(passage.excerpt.readable for passage in entry) for entry in entries)
    faults = {
        f"`{behavior}` needs a passage, and none is cited": behavior in ("answer", "refuse") and not entries,
        "`abstain` means that no passage answers, yet one is cited": behavior == "abstain" and bool(entries),
        "a refusal is expected, but the asker may read the passages": behavior == "refuse" and not barred,
        "the asker may not read a cited passage": behavior != "refuse" and barred,
        "the answer is called wrong, and no other is given": (
            behavior == "answer" == task.item.expected_behavior
            and task.item.ground_truth_answer is not None
            and not (label.answer_holds or label.answer)
        ),
    }
    return next((fault for fault, present in faults.items() if present), "")


def proposal_flaw(task: Task) -> str:
    """Why the task cannot simply be accepted; empty where it can."""
    if task.proposal is None:
        return "it has no proposal"
    return flaw(task, Label(expected_behavior=task.item.expected_behavior, cited=task.proposal))


def agree(task: Task, one: Label, other: Label) -> bool:
    """Whether two labels give the same behaviour, evidence and answer.

    Two written answers agree only in the same words: no rule can tell a paraphrase from a reversal.
    """
    if one.retire or other.retire:
        return one.retire == other.retire
    ours, theirs = places_of(task, one), places_of(task, other)
    return (
        one.expected_behavior == other.expected_behavior
        and all(among(place, theirs) for place in ours)
        and all(among(place, ours) for place in theirs)
        and set(one.alternatives) == set(other.alternatives)
        and _answer(task, one) == _answer(task, other)
    )


def among(place: Place, others: Sequence[Place]) -> bool:
    """Whether one of the others is the same passage, give or take its edges."""
    return any(2 * place.overlap(other) > min(place.length, other.length) for other in others)


def tightest(task: Task, labels: Sequence[Label]) -> Label:
    """Of labels that agree, the one that narrowed the evidence most."""
    return min(labels, key=lambda label: sum(place.length for place in places_of(task, label)))


def _answer(task: Task, label: Label) -> object:
    kept = label.answer_holds and label.expected_behavior == task.item.expected_behavior
    answer = label.answer or (task.item.ground_truth_answer if kept else None)
    key_points = task.item.key_points if label.key_points is None else label.key_points
    return letters_and_numbers(answer or ""), key_points
