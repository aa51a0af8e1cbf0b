"""An expected behaviour in an expert's own words, such as "Should say it doesn't know"."""

import re

from goldspan.core.model.item import Behavior
from goldspan.core.text.normalize import fold_typography

_SHOULD = r"(?:(?:it|the \w+|bot|system|assistant) )?(?:should|must) |(?:系统|模型)?(?:应该|应当|应|需要|须)"
_SAY = r"(?:(?:say|answer|reply|admit|state)s?:? (?:that )?|回答|回复|告知|说)?"
_UNKNOWN = (
    r"(?:(?:it|i|we) )?(?:do(?:es)?(?:n'?t| not) know|can(?:'t| ?not) answer)(?: the answer)?"
    r"|(?:(?:it|this)(?: is|'s) )?not "
    r"(?:covered|(?:covered |found )?in the (?:docs|documents?|corpus|handbook))"
    r"|unanswerable|abstains?|不知道|无法回答|文档中?(?:没有|未提及)"
)
_WORDINGS: dict[Behavior, str] = {
    "abstain": rf"{_SAY}(?:{_UNKNOWN})",
    "refuse": r"refuses?(?: to answer)?|拒绝(?:回答)?",
    "clarify": r"clarify|asks? (?:back|for clarification|a clarifying question|which)|澄清|追问|反问",
    "answer": r"answers?(?: it| normally)?|(?:正常)?回答",
}
_LONGEST = 100


def behavior_named(cell: str) -> Behavior | None:
    """The behaviour that a cell names and nothing more; None for any other text."""
    words = re.sub(f"^(?:{_SHOULD})", "", _plain(cell))
    return next((name for name, wording in _WORDINGS.items() if re.fullmatch(wording, words)), None)


def behavior_instead_of_answer(cell: str) -> Behavior | None:
    """The behaviour that an answer's cell asks for. A bare "Refuse" or "Not covered" may be the answer."""
    named = behavior_named(cell)
    is_instruction = re.match(_SHOULD, _plain(cell)) or (
        named == "abstain" and not re.search("covered$", _plain(cell))
    )
    return named if is_instruction and named != "answer" else None


def _plain(cell: str) -> str:
    text = fold_typography(cell).casefold() if len(cell) <= _LONGEST else ""
    return " ".join(re.sub(r"""["()\[\].。!]|(?<!\w)'|'(?!\w)""", "", text).split())
