"""The form that annotators fill in, and reading it back."""

import re
from collections.abc import Collection, Mapping
from importlib.resources import files
from typing import Any, NamedTuple, get_args

from goldspan.core.model.item import Behavior
from goldspan.core.model.reviews import Label
from goldspan.features.review.argilla.wording import WORDING
from goldspan.features.review.rules.describe import Language

MOST_PASSAGES = 200
"""Argilla allows 500 labels, but nobody ticks that many. A larger task stays in the terminal."""
_NONE = "none"


class FilledForm(NamedTuple):
    """One person's answers, with the reason if they cannot count."""

    label: Label | None
    """Without its quotes, which are yet to be found."""
    quotes: list[str]
    note: str | None
    problem: str | None


def guidelines(language: Language) -> str:
    """The annotators' guidelines in both languages, the dataset's own first."""
    order = sorted(WORDING, key=lambda other: other != language)
    pages = (files(__package__).joinpath(f"guidelines/{one}.md").read_text("utf-8") for one in order)
    return "\n---\n\n".join(pages)


def fields(passages: int, language: Language) -> list[dict[str, Any]]:
    """Defines a dataset's fields. Argilla hides the optional ones that a record lacks."""
    titles = {
        name: WORDING[language][f"field.{name}"]
        for name in ("history", "question", "answer", "change", "dispute")
    }
    titles |= {f"c{number}": f"C{number}" for number in range(1, passages + 1)}
    settings = {"type": "text", "use_markdown": False}
    return [
        {"name": name, "title": title, "required": name == "question", "settings": settings}
        for name, title in titles.items()
    ]


def has_room(field_names: Collection[str], passages: int) -> bool:
    """Whether a dataset with these fields can show so many passages."""
    return not passages or f"c{passages}" in field_names


def questions(passages: int, language: Language) -> list[dict[str, Any]]:
    """Defines the questions that a dataset asks."""
    words = WORDING[language]

    def choice(kind: str, options: Mapping[str, str]) -> dict[str, Any]:
        return {"type": kind, "options": [{"value": value, "text": text} for value, text in options.items()]}

    ticks = {f"C{number}": f"C{number}" for number in range(1, passages + 1)} | {_NONE: words[_NONE]}
    text = {"type": "text", "use_markdown": False}
    settings = {
        # Argilla wants two options at least, and `none` alone is no question.
        **({"passages": choice("multi_label_selection", ticks)} if passages else {}),
        "quotes": text,
        "behavior": choice("label_selection", {name: words[name] for name in get_args(Behavior)}),
        "holds": choice("label_selection", {name: words[name] for name in ("yes", "no", "retire")}),
        "new_answer": text,
        "note": text,
    }
    return [
        {"name": name, "title": words[f"ask.{name}"], "required": one is not text, "settings": one}
        for name, one in settings.items()
    ]


def read(values: Mapping[str, Any], passages: int) -> FilledForm:
    """Turns a response into a label. Argilla accepts ticks that make no sense, so they are checked here."""
    typed = {name: str(values.get(name) or "").strip() for name in ("quotes", "new_answer", "note")}
    note, ticked = typed["note"] or None, set(values.get("passages") or ())
    if values.get("holds") == "retire":
        return FilledForm(Label(retire=True), [], note, None)
    quotes = [quote.strip() for quote in re.split(r"\n\s*\n", typed["quotes"]) if quote.strip()]
    numbers = {f"C{number}": number for number in range(1, passages + 1)}
    if values.get("behavior") not in get_args(Behavior) or values.get("holds") not in ("yes", "no"):
        return FilledForm(None, quotes, note, "it leaves a required question open")
    label = Label(
        expected_behavior=values["behavior"],
        cited=tuple(number for name, number in numbers.items() if name in ticked),
        answer_holds=values["holds"] == "yes" and not typed["new_answer"],
        answer=typed["new_answer"] or None,
    )
    if empty := sorted(ticked - {*numbers, _NONE}):
        return FilledForm(label, quotes, note, f"it ticks {empty[0]}, and the record has no such passage")
    both = _NONE in ticked and len(ticked) > 1
    return FilledForm(label, quotes, note, "it ticks a passage and `none` as well" if both else None)
