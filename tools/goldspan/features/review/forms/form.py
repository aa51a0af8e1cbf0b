"""A form: the sections that a record may show, and the questions that it asks."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, get_args

from goldspan.core.model.item import Behavior
from goldspan.core.model.record import digest_of
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.rules.refusals import Language

MOST_PASSAGES = 200
"""Nobody ticks more than this. A larger task stays in the terminal."""
NOTICE = "notice"
"""The first section of every form. It alone may change once a record is sent."""
NO_PASSAGE = "none"
RETIRE = "retire"
CLAIM_BOXES = ("key_points", "forbidden_claims")
"""Named as the fields of an item are."""
VARYING = ("passages", "alternative_to", "new_question", "apart")
"""The questions that forms of one kind may lack, or ask with other options."""
_ROOM = 15
_TASK_SECTIONS = (
    NOTICE,
    "history",
    "question",
    "expected",
    "answer",
    "claims",
    "change",
    "dispute",
)


@dataclass(frozen=True)
class FormQuestion:
    """One question. Its answer is an option's value, a list of such values, or a text."""

    name: str
    title: str
    kind: Literal["one", "many", "text"]
    options: tuple[tuple[str, str], ...] = ()
    """Each value, with the words that are shown for it."""
    required: bool = False


@dataclass(frozen=True)
class Form:
    """What all the records of one dataset or project have in common."""

    language: Language
    sections: tuple[tuple[str, str], ...]
    """Names and titles, in order. Every record has `question`; it may lack any other."""
    questions: tuple[FormQuestion, ...]

    @property
    def guidelines(self) -> str:
        """The annotators' guidelines, as Markdown."""
        return files(__package__).joinpath(f"guidelines/{self.language}.md").read_text("utf-8")

    @cached_property
    def digest(self) -> str:
        """Equal for equal forms, so that a back end can tell which of its datasets has this one."""
        return digest_of(asdict(self))[:16]


def passage_name(number: int) -> str:
    """What a form calls a passage. The passage's section has this name in lower case."""
    return f"C{number}"


@cache
def task_form(
    language: Language, passages: int, evidence: tuple[int, ...] = (), *, rewords: bool = False
) -> Form:
    """The form for one item. New text may become an alternative to the passages in `evidence`.

    With `rewords`, it has a box for the question.
    """
    words = WORDING[language]
    names = [passage_name(number) for number in range(1, passages + 1)]
    ticks = {name: name for name in names} | {NO_PASSAGE: words[NO_PASSAGE]}
    same = {passage_name(number): passage_name(number) for number in evidence} | {"no": words["adds"]}
    questions = [
        *([_choice(language, "passages", ticks, kind="many")] if passages else []),
        *([_choice(language, "alternative_to", same)] if evidence else []),
        _text(language, "quotes"),
        _choice(language, "behavior", _worded(language, [*get_args(Behavior), RETIRE]), required=True),
        *([_text(language, "new_question")] if rewords else []),
        _choice(language, "holds", _worded(language, ["yes", "no"])),
        *(_text(language, name) for name in ("new_answer", *CLAIM_BOXES, "note")),
    ]
    sections = [(name, words[f"section.{name}"]) for name in _TASK_SECTIONS]
    return Form(language, (*sections, *((name.lower(), name) for name in names)), tuple(questions))


@cache
def cause_form(language: Language, items: int) -> Form:
    """The form for several items that one change touched."""
    numbers = {str(number): str(number) for number in range(1, items + 1)}
    questions = (
        _choice(
            language,
            "accept",
            {one: WORDING[language][f"accept.{one}"] for one in ("yes", "no")},
            required=True,
        ),
        _choice(language, "apart", numbers, kind="many"),
        _text(language, "note"),
    )
    titles = {NOTICE: "section.notice", "change": "section.change", "question": "section.questions"}
    return Form(language, tuple((name, WORDING[language][key]) for name, key in titles.items()), questions)


def roomy_form(form: Form) -> Form:
    """The form with every section and question that this one and most of its kind may have."""
    of_a_cause = cause_form(form.language, 1)
    if form.questions[0] == of_a_cause.questions[0]:
        return of_a_cause
    passages = max(len(form.sections) - len(_TASK_SECTIONS), 1)
    return task_form(form.language, math.ceil(passages / _ROOM) * _ROOM, (1,), rewords=True)


def _worded(language: Language, values: Iterable[str]) -> dict[str, str]:
    return {value: WORDING[language][value] for value in values}


def _choice(
    language: Language,
    name: str,
    options: Mapping[str, str],
    *,
    kind: Literal["one", "many"] = "one",
    required: bool = False,
) -> FormQuestion:
    return FormQuestion(name, WORDING[language][f"ask.{name}"], kind, tuple(options.items()), required)


def _text(language: Language, name: str) -> FormQuestion:
    return FormQuestion(name, WORDING[language][f"ask.{name}"], "text")
