"""The kinds of synthetic question, and in which order they are written."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, cycle, islice
from typing import Literal, NamedTuple

from goldspan.core.model.item import Behavior, Difficulty, QueryType

Kind = Literal["factual", "reasoning", "conditional", "multi_hop", "unanswerable", "clarify"]


class Recipe(NamedTuple):
    """The labels that one kind of question gets, and the task that the LLM is given for it."""

    query_type: QueryType
    difficulty: Difficulty
    behavior: Behavior
    task: str


RECIPES: dict[Kind, Recipe] = {
    "factual": Recipe("factual", "easy", "answer", "Ask for one fact that the passage states."),
    "reasoning": Recipe(
        "reasoning",
        "medium",
        "answer",
        "Ask something that the passage does not state outright, but that follows from it by one "
        "comparison, calculation or inference.",
    ),
    "conditional": Recipe(
        "reasoning",
        "medium",
        "answer",
        "Describe a particular situation and ask what applies in it. The answer must turn on a condition, "
        "limit or exception in the passage.",
    ),
    "multi_hop": Recipe(
        "multi_hop",
        "hard",
        "answer",
        "Ask one question that needs both passages, so that neither is enough alone. Quote from each.",
    ),
    "unanswerable": Recipe(
        "unanswerable",
        "medium",
        "abstain",
        "Ask something that a reader of the passage might well want to know, but that neither it nor "
        "documents like it are likely to say. Give no quotes, and leave the answer empty.",
    ),
    "clarify": Recipe(
        "factual",
        "medium",
        "clarify",
        "Ask a question that leaves out a detail on which the answer depends. Quote the sentences that show "
        "the different cases. As the answer, write what a helper should ask back.",
    ),
}

# Every kind comes up within the first six.
_MIX: tuple[Kind, ...] = (*RECIPES, "factual", "conditional", "factual", "multi_hop")


def kinds_for(field: str, value: str) -> list[Kind]:
    """The kinds whose items have this value in this field."""
    return [
        kind
        for kind, (query_type, difficulty, behavior, _) in RECIPES.items()
        if (field, value)
        in (("query_type", query_type), ("difficulty", difficulty), ("expected_behavior", behavior))
        # A question that is to be asked back fills no gap but its own.
        and (behavior == "answer" or value in (behavior, "unanswerable"))
    ]


def plan_kinds(size: int, missing: Mapping[tuple[str, str], int], chosen: Sequence[Kind] = ()) -> list[Kind]:
    """Chooses a kind for each of `size` questions.

    `missing` counts the items that each gap lacks. The gaps take turns, and then comes the usual mix.
    """
    if chosen:
        return list(islice(cycle(chosen), size))
    wanted = [list(islice(cycle(kinds_for(*gap)), min(count, size))) for gap, count in missing.items()]
    turns: Iterable[Kind] = (kinds[turn] for turn in range(size) for kinds in wanted if turn < len(kinds))
    return list(islice(chain(turns, cycle(_MIX)), size))
