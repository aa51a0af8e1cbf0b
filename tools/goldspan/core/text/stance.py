"""How a text stands to what it mentions: yes or no, denied, no longer so, over or under.

Every function takes `plain_prose`. The rules read only the words near by; a denial further off needs a judge.
"""

import re
from typing import Literal

from goldspan.core.text.negation import BARRED, DENIAL, DENIES_IN_CHINESE, DENIES_NEXT

Stance = Literal["stated", "denied", "past"]
Bound = Literal["over", "under"]

_REACH = 80


def _any_of(*patterns: str) -> re.Pattern[str]:
    # ASCII, so that a word ends where a Han character begins.
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


_CLAUSE_END = _any_of(
    r"[;!?\n，。；！？：|()（）—]|[.,:](?!\d)|(?<!\d)[,:]|\s[-–]\s",
    r"\b(?:but|and|however|because|so|unless|until|if|when|while|although|though|except|which|whereas)\b",
    r"但是?|不过|而是|因为|所以|除非|如果|(?=而不是|而非|\b(?:rather than|instead of) )",
)
_OVER = (
    r"\b(?:over|above|beyond|exceed(?:s|ing)?|at least|minimum(?: of)?|(?:more|greater|higher|longer"
    r"|older|later) than)"
    r"|超过|超出|[大高多晚]于|至少|最[少低]|满|[>≥]"
)
_UNDER = (
    r"\b(?:under|below|within|up to|at most|maximum(?: of)?|(?:less|fewer|lower|shorter|younger"
    r"|earlier) than)"
    r"|[小低少早]于|不足|不到|至多|最[多高]|[<≤]"
)
_BOUND_BEFORE = _any_of(
    rf"(?P<negated>\b(?:not|no|never) (?:be )?|[不未没][得能可应]?以?)??(?:(?P<over>{_OVER})|{_UNDER})"
    r" ?(?:the age of |age )?$"
)
_BOUND_AFTER = _any_of(
    r" ?(?:(?P<over>(?:or|and) (?:more|over|above|older|longer|higher)\b|[及或]?以上)"
    r"|(?:or|and) (?:less|fewer|under|below|younger|lower)\b|[及或]?以下|[以之]?内)"
)

# A word that sets a limit or a condition ends a denial: "not after 30 days", "not without approval".
_PLAIN_WORD = (
    r"(?:(?!(?:than|over|under|above|below|beyond|exceed\w*|within|after|before|past|without|only|other)\b)"
    r"[a-z]+ (?:(?:a|an|the|any|your) )?)"
)
_PLAIN_HAN = r"(?:(?![超过于到满足的在前后时])[\u4e00-\u9fff])"
_INSTEAD = r"\b(?:rather than|instead of|as opposed to) (?:(?:a|an|the|your) )?$"
_DIRECT_ZH = (
    DENIES_IN_CHINESE
    + r"(?:[是能会得再须用必法设为]|可以?|予以?|需要?|允许|支持|提供|属于|包[含括]|存在){0,3} ?$"
)
_DENIES_AMOUNT = _any_of(
    r"\b(?:not|never|no longer|neither|nor) (?:(?:be|get|receive|have|capped at|limited to"
    r"|set at) )?(?:the |a )?$",
    _INSTEAD,
    _DIRECT_ZH,
)
_DENIES_WORDS = _any_of(
    rf"\b{DENIES_NEXT} (?:(?:a|an|the|any|your) )?{_PLAIN_WORD}{{0,3}}$",
    _INSTEAD,
    _DIRECT_ZH,
    rf"(?:不[能得会予]|不可以?|不允许|不需要?|无[法需须]|禁止){_PLAIN_HAN}{{1,4}}$",
)
_WITHOUT = _any_of(r"\bwithout (?:[a-z]+ ){0,2}$|没有$")
_DENIED_AFTER = _any_of(
    r" (?:[a-z]+ )?(?:is|are|was|were|will|would|can|may|does|do) (?:(?:not|never"
    r"|no longer) (?:be )?(?:\w+ly )?"
    r"(?:allowed|permitted|needed|required|necessary|available|possible|offered|covered|included"
    r"|reimburs\w+|given"
    rf"|provided|an option|apply|valid|correct|right)|(?:be )?(?:{BARRED}|wrong|incorrect|outdated))\b",
    r" ?是?(?:不允许|不可以|不可能|不需要|不适用|不支持|不行|不对|不[能予]报销|被禁止|已取消)的?$",
)
_PAST_BEFORE = _any_of(
    r"\b(?:(?<!is )(?<!are )(?<!be )used to|previously|formerly|originally|(?:old|previous"
    r"|former) \w+(?: was| of)?)"
    r" (?:[a-z]+ ){0,3}$",
    r"\b(?:up|down|(?:rais|lower|reduc|increas|decreas|chang|extend|shorten|dropp|updat|mov|revis|adjust"
    r"|postpon|delay)ed|cut|rose|fell|went)"
    r" (?:[a-z]+ ){0,2}from $",
    r"(?:以前|此前|之前|过去|曾经?|原[来先本为是定]|旧)[\u4e00-\u9fff]{0,5} ?$",
)
_CHANGED_AFTER = _any_of(
    r" ?(?:调整|[上下]调|提[高升]|降低?|增加|减少|延[长期]|推迟|缩短|改|变更?|涨)[为到至成]",
    r" (?:is|was) the (?:old|previous|former)\b| ?是(?:以前|之前|过去|原来|旧)",
)
_WAS, _NOW = _any_of(r"\b(?:was|were) $"), _any_of(r"[^\n]{0,60}\b(?:now|today|currently)\b")
ASKS_ABOUT_PAST = _any_of(
    r"\b(?:was|were|did|used to|previous\w*|former\w*|original\w*|old|before)\b|以前|此前|之前|过去|曾|原|旧"
)

_PERIODS = {
    "hour": "hour|小时",
    "day": "day|night|天|日|晚",
    "week": "week|周|星期",
    "month": "month|月",
    "year": "year|annum|年",
}
_PERIOD = "|".join(f"(?P<{name}>{spellings})" for name, spellings in _PERIODS.items())
_PERIOD_AFTER = _any_of(rf"(?: (?:per|an?|each|every) | ?[/每] ?)(?:{_PERIOD})(?![a-z])")
_PERIOD_BEFORE = _any_of(rf"每[人个]?(?:{_PERIOD})[^\d每]{{0,6}}$")

_YES = r"yes|yeah|yep|correct|true|是的?|对的?|可以的?|能|会的?|需要的?|有的?|正确|行|当然(?:可以)?"
_NO = r"no|nope|incorrect|false|not at all|否|不是?|不(?:可以|能|行|会|需要|用|对|正确)的?|没有|错误?|无需"
_VERDICT = _any_of(
    r"[\s\"“>#-]*(?:(?:(?:the |short )*answer(?: is)?|unfortunately|sorry|actually|well|答案?[是为]?"
    r"|很?抱歉|您好)[\s,:，：]*)?"
    rf"(?:(?P<yes>{_YES})|{_NO})(?:\s*$|\s*[,;:!\n，。；：！—–]|\.(?! ?\d+\W*$)| -| (?=(?:you|it|they|we"
    r"|i)\b))"
)


def clauses(text: str) -> list[str]:
    """Cuts the text at punctuation and at words such as "but" and "unless"."""
    return [clause for part in _CLAUSE_END.split(text) if (clause := part.strip())]


def is_negative(clause: str) -> bool:
    """Whether the clause denies. Two denials cancel out: "you can not go without approval"."""
    return len(DENIAL.findall(clause)) % 2 == 1


def opening_verdict(text: str) -> tuple[bool | None, str]:
    """Whether the text opens with a yes or with a no, if it does, and the rest of it."""
    found = _VERDICT.match(text)
    return (bool(found["yes"]), text[found.end() :]) if found else (None, text)


def stance_on(text: str, start: int, end: int, *, amount: bool) -> Stance:
    """How the text stands to the words, or to the amount or date, at these offsets."""
    before, after = _clause_around(text, start, end)
    if not amount and _WITHOUT.search(before):
        return "denied" if is_negative(f"{before} {after}") else "stated"
    if (_DENIES_AMOUNT if amount else _DENIES_WORDS).search(before) or _DENIED_AFTER.match(after):
        return "denied"
    replaced = amount and (_CHANGED_AFTER.match(after) or (_WAS.search(before) and _NOW.match(text, end)))
    return "past" if replaced or _PAST_BEFORE.search(before) else "stated"


def bound_on(text: str, start: int, end: int) -> tuple[Bound, bool] | None:
    """Which side of the amount at these offsets the text speaks of, and whether it denies something there."""
    before, after = _clause_around(text, start, end)
    if found := _BOUND_BEFORE.search(before):
        over, before = bool(found["over"]) != bool(found["negated"]), before[: found.start()]
    elif found := _BOUND_AFTER.match(text, end):
        over = bool(found["over"])
    else:
        return None
    return "over" if over else "under", is_negative(f"{before} {after}")


def period_of(text: str, start: int, end: int) -> str | None:
    """The period of the amount at these offsets, where it is a rate: "day" for "45 EUR a night"."""
    found = _PERIOD_AFTER.match(text, end) or _PERIOD_BEFORE.search(_clause_around(text, start, end)[0])
    return found.lastgroup if found else None


def _clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    before = _CLAUSE_END.split(text[max(start - _REACH, 0) : start])[-1]
    return before, _CLAUSE_END.split(text[end : end + _REACH])[0]
