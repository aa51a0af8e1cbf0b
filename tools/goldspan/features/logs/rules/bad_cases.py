"""Which feedback is a complaint, and the regression item that a complaint becomes."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic import JsonValue

from goldspan.core.model.claims import states
from goldspan.core.model.item import Item
from goldspan.core.text.normalize import fold_typography, terms
from goldspan.core.text.quantities import find_amounts
from goldspan.core.text.redaction import PLACEHOLDER
from goldspan.features.logs.rules.exchanges import Exchange

REGRESSION_TAG = "regression"
_BAD = """
    down thumbs-down thumb-down downvote dislike disliked negative bad wrong incorrect
    unhelpful not-helpful no false 👎 踩 点踩 差 差评 不满意 没用 无用 错误 否
"""
_GOOD = """
    up thumbs-up thumb-up upvote like liked positive good correct helpful yes true neutral
    none 👍 赞 点赞 好 好评 满意 有用 正确 是 一般
"""
_THUMBS = "👍 👎 like dislike thumbs-up thumbs-down upvote downvote 赞 踩 点赞 点踩"
_BAD_WORDS, _GOOD_WORDS = frozenset(_BAD.split()), frozenset(_GOOD.split())
THUMBS = frozenset(_THUMBS.split())
"""Values that are ratings under any heading."""
# Past this, a wrong answer says many things, and some may be right.
_LONGEST_CLAIM = 300
_FEWEST_TERMS = 3


@dataclass(frozen=True)
class BadCase:
    """A wrong answer that a user got, with what is known of the right one."""

    exchange: Exchange
    """Its answer is the wrong one."""
    ticket: str = ""
    """The reference that is kept."""
    right_answer: str = ""
    comment: str = ""
    quotes: tuple[str, ...] = ()
    line: int | None = None


def rating_key(rating: str) -> str:
    """One spelling for a rating: "Thumbs Down" and "thumbs_down" give `thumbs-down`."""
    key = "-".join(fold_typography(rating).casefold().replace("_", " ").split())
    key = key.replace("thumbsd", "thumbs-d").replace("thumbsu", "thumbs-u")
    return key.removeprefix("+").removesuffix(".0").rstrip(".。\ufe0f🏻🏼🏽🏾🏿")


def bad_ratings(seen: Collection[str]) -> set[str] | None:
    """Those of a file's rating keys that are complaints; None where the scale is in doubt."""
    rest = set(seen) - _BAD_WORDS - _GOOD_WORDS
    words = set(seen) & _BAD_WORDS
    odd = {key for key in rest if not any(map(str.isdigit, key))}
    if (
        len(odd) == 1 and len(rest) > 2
    ):  # One word among numbers, such as "skipped", is no point of the scale.
        rest -= odd
    if not rest:
        return words
    # 1 is the best of {0, 1} and the worst of five stars, so it takes other values to tell.
    if rest <= {"-1", "0", "1"} and rest != {"1"}:
        return words | {"-1" if "-1" in rest else "0"}
    if rest <= set("12345") and rest & set("45"):
        return words | (rest & set("12"))
    return None


def completed(old: Item, new: Item) -> Item:
    """Gives a draft the answer and the evidence that it lacks, from a new case with its question."""
    if old.status != "draft":
        return old
    return old.but(
        ground_truth_answer=old.ground_truth_answer or new.ground_truth_answer,
        evidence=old.evidence or new.evidence,
        unanchored=list(dict.fromkeys([*old.unanchored, *new.unanchored])),
    )


def with_incident(item: Item, case: BadCase, file: str | None) -> Item:
    """The item with this redacted case on record; unchanged if it has it already."""
    wrong = case.exchange.answer
    incident: dict[str, JsonValue] = {"wrong_answer": wrong, "ticket": case.ticket, "comment": case.comment}
    incidents = _listed(item, "incidents")
    for old in incidents:
        if isinstance(old, dict) and _incident_key(old) == _incident_key(incident):
            return item
    if case.right_answer != item.ground_truth_answer:
        incident["right_answer"] = case.right_answer
    incident |= {"file": file, "line": case.line}
    filled = {key: value for key, value in incident.items() if value}
    provenance: dict[str, object] = {**item.provenance, "incidents": [*incidents, filled]}
    if threads := sorted({*map(str, _listed(item, "threads")), *case.exchange.threads}):
        provenance["threads"] = threads
    forbidden = [wrong] if _can_forbid(item, wrong) and wrong not in item.forbidden_claims else []
    return item.but(
        provenance=provenance,
        forbidden_claims=[*item.forbidden_claims, *forbidden],
        tags=list(dict.fromkeys([*item.tags, REGRESSION_TAG])),
    )


def _listed(item: Item, key: str) -> list[JsonValue]:
    value = item.provenance.get(key)
    return value if isinstance(value, list) else []


def _incident_key(incident: dict[str, JsonValue]) -> list[str]:
    """Without the numbers of placeholders, which start anew in each run."""
    return [PLACEHOLDER.sub(r"\1", str(incident.get(key) or "")) for key in ("wrong_answer", "ticket")]


def _can_forbid(item: Item, wrong: str) -> bool:
    """A right answer must not trip over it, as most would over a forbidden "No"."""
    specific = len(terms(wrong)) >= _FEWEST_TERMS or any(amount.unit for amount in find_amounts(wrong))
    right = [item.ground_truth_answer or "", *(span.quote for span in item.spans())]
    return specific and len(wrong) <= _LONGEST_CLAIM and not any(states(text, wrong) for text in right)
