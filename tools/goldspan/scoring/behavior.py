"""Whether a reply answers, asks back or declines, where the system does not say so itself."""

import re

from goldspan.model.item import Behavior
from goldspan.text.normalize import fold


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


# "The insurance does not cover diving" answers; "the documents do not cover diving" does not. So the patterns
# speak of the speaker, or of what it was given to read.
_I = r"\b(?:i|we)(?:'m|'re| am| are| was)?"
_SOURCES = r"(?:documents?|documentation|context|passages?|sources?|knowledge base|materials?|information)"
_UNABLE = r"(?:can ?not|can't|could not|couldn't|unable to|not able to|won't|will not)"
_DOES_NOT = r"do(?:es)?(?: not|n't)"
_NOT_ALLOWED = r"(?:not|aren't) (?:allowed|permitted|authori[sz]ed) to"
_REFUSES = _any_of(
    rf"{_I} (?:{_UNABLE}|{_NOT_ALLOWED}) (?:share|disclose|reveal|discuss|provide|give|show|help|assist)",
    rf"\b{_DOES_NOT} have (?:the )?(?:permission|access|clearance|authori[sz]ation)",
    rf"\b{_NOT_ALLOWED} (?:see|view|access|read|know)",
    r"\b(?:that|this|information|details?|documents?) (?:is|are) (?:restricted|confidential)",
    r"(?:无权|没有?权限?|无权限)(?:查|访问|获|了解|提供|回答|[,.]|$)|权限不足",
    r"仅限.{1,12}(?:查阅|查看|访问)|属于(?:内部)?(?:保密|机密)",
    r"(?:无法|不能|不便|不方便)(?:[向为][您你]|对外)?(?:透露|告知|披露)",
    r"(?:无法|不能)(?:[向为][您你])?提供(?:该|此|这|相关|[,.]|$)",
)
_ABSTAINS = _any_of(
    rf"{_I} {_DOES_NOT} (?:know|have (?:\w+ ){{0,2}}(?:information|details|data|answer))",
    rf"{_I} {_UNABLE} (?:find|locate|answer|determine|tell|say|confirm)",
    rf"{_I} (?:not sure|did not find|didn't find|found no|have no (?:idea|data|record|details))",
    rf"\b{_SOURCES}(?: provided| available| given)? {_DOES_NOT} (?:state|address|contain|cover|include)",
    rf"\b{_DOES_NOT} (?:say|mention|specify)\b",
    rf"\bnot (?:(?:mentioned|specified|stated|found|covered|addressed) )?(?:in|by) the (?:\w+ )?{_SOURCES}",
    r"\b(?:no|not enough|insufficient) (?:relevant )?(?:information|mention)\b",
    r"^(?:unknown|unanswerable|no answer|n/a)\W*$",
    r"(?:^|[我,. ])[也并]?(?:不知道|不清楚|不确定)|无法(?:回答|确定|判断|找到|得知)",
    r"[找查]不到(?:相关|有关|答案)|(?:没有?|未)(?:能|明确)?(?:提到|提及|找到|查到|检索到)",
    r"(?:资料|文档|文件|知识库|材料|条款)[中里]?[均并都]?(?:没有|未)(?:说明|涉及|记载|包含|给出)",
    r"(?:没有|暂无)(?:相关|这方面|足够)的?(?:信息|资料|内容|记录)|信息不足",
)
_ASKS_BACK = _any_of(
    r"\b(?:please|could you|can you) (?:\w+ )?(?:specify|clarify|tell me|let me know which)|\bdo you mean\b",
    r"请问您?[是指问想要]|请[您先]?(?:明确|告诉我|告知|具体说明)|[您你](?:是指|指的是|问的是)",
)
_COURTESY = _any_of(
    r"anything else|(?:this|that) help|would you like|other questions", r"还有(?:什么|其他|别的)|需要我"
)
# A reply that declines says so at once. Later, the same words qualify an answer.
_OPENING = 200


def behavior_of(answer: str) -> Behavior | None:
    """None for a blank reply."""
    text = " ".join(fold(answer).casefold().split())
    if not text:
        return None
    if _REFUSES.search(text[:_OPENING]):
        return "refuse"
    if _ASKS_BACK.search(text):
        return "clarify"
    if _ABSTAINS.search(text[:_OPENING]):
        return "abstain"
    last = re.split(r"[.!?] ", text[-_OPENING:])[-1]
    return "clarify" if last.endswith("?") and not _COURTESY.search(last) else "answer"


def fits(shown: Behavior | None, expected: Behavior) -> bool:
    """A system that filters by permission cannot tell a secret from a gap: either way of declining serves."""
    return shown == expected or {shown, expected} == {"abstain", "refuse"}
