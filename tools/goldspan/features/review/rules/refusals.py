"""Why a judgment does not count, in each language. No reason quotes a document."""

from typing import Literal

Language = Literal["en", "zh"]

REFUSALS: dict[str, dict[Language, str]] = {
    "open-question": {"en": "it leaves a required question open", "zh": "有必答题没有作答"},
    "no-such-passage": {"en": "it ticks a passage that the record lacks", "zh": "勾选了不存在的段落"},
    "none-and-tick": {
        "en": "it ticks a passage and `none` as well",
        "zh": "既勾选了段落，又勾选了“都不需要”",
    },
    "quote-not-found": {
        "en": "a quote is in no document; copy it word for word",
        "zh": "粘贴的原文在资料中找不到，请逐字复制",
    },
    "quote-repeats": {
        "en": "a quote appears in several places; copy more of it",
        "zh": "粘贴的原文在资料中出现多次，请多复制一些",
    },
    "quote-changed": {"en": "the text of its quote has changed", "zh": "所引的原文已有变更"},
    "taken-back": {"en": "it was taken back", "zh": "作答已撤回"},
    "one-by-one": {"en": "it asks for a look at each question", "zh": "要求逐题查看"},
    "not-own": {"en": "it changes a colleague's response", "zh": "改动了他人的作答"},
    "own-arbitration": {"en": "nobody arbitrates their own label", "zh": "不能仲裁自己的标注"},
    "own-audit": {"en": "nobody audits their own label", "zh": "不能抽检自己的标注"},
    "no-expert": {"en": "only the roster's experts audit", "zh": "只有名单中的专家才能抽检"},
    "answer-uncited": {
        "en": "`answer` needs a passage, and none is cited",
        "zh": "选择“回答”时必须引用段落",
    },
    "refuse-uncited": {
        "en": "`refuse` needs a passage, and none is cited",
        "zh": "选择“拒答”时必须引用段落",
    },
    "abstain-cited": {
        "en": "`abstain` means that no passage answers, yet one is cited",
        "zh": "选择了“不作答”，却引用了段落",
    },
    "refuse-readable": {
        "en": "a refusal is expected, but the asker may read the passages",
        "zh": "选择了“拒答”，但提问者有权阅读这些段落",
    },
    "barred": {"en": "the asker may not read a cited passage", "zh": "提问者无权阅读所引用的段落"},
    "no-new-answer": {
        "en": "the answer is called wrong, and no other is given",
        "zh": "认为参考答案不正确，却没有给出新答案",
    },
    "forbids-answer": {
        "en": "it forbids a claim that the answer makes",
        "zh": "不得出现的说法出现在了答案中",
    },
    "outdated": {"en": "the text of its task has changed", "zh": "相关文字已有变更"},
    "closed": {"en": "its task was settled before it came", "zh": "提交时此题已有定论"},
}


def refusal(code: str, language: Language = "en") -> str:
    """Words a reason. No code is no reason."""
    return REFUSALS[code][language] if code else ""
