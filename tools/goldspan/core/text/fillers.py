"""What stands in a cell or a log and says nothing: "N/A", a greeting, the label of a row of totals."""

import re

from goldspan.core.text.normalize import fold_typography

_BLANK = re.compile(r"#?n[/.]?a\.?|null|nan|none|not applicable|[-–—/?]+|无|暂无|不适用")
_TOTAL = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|[合总總小][计計]|汇总|总和) ?:?")
_SMALL_TALK = re.compile(
    r"""(?:
    (?:hi+|hello+|hey+|good(?:morning|afternoon|evening|night))(?:there|all|everyone|bot)?
    |(?:many)?(?:thanks|thankyou|thx)(?:alot|somuch|verymuch|again|foryourhelp|forthehelp)?
    |ok(?:ay)?|gotit|great|cool|perfect|cheers|(?:good)?bye|seeyou|howareyou|areyouthere
    |(?:[你您]好|哈[喽啰]|嗨|在[吗么]|(?:早上|上午|下午|晚上)好|(?:非常)?(?:谢谢|多谢|感谢|謝謝)[你您]?
    |好的|嗯|收到|明白|知道了|再见|拜拜)[啊呀了啦哈]?
    ){1,4}""",
    re.VERBOSE,
)
_LONGEST = 60


def is_blank_mark(cell: str) -> bool:
    """Whether a cell only says that it has no value."""
    return bool(_BLANK.fullmatch(_folded(cell)))


def is_total_label(cell: str) -> bool:
    """Whether a cell names a spreadsheet's row of totals. With a question mark, it is a question."""
    return bool(_TOTAL.fullmatch(_folded(cell)))


def is_small_talk(message: str) -> bool:
    """Whether a message is nothing but greetings, thanks and goodbyes."""
    return bool(_SMALL_TALK.fullmatch("".join(filter(str.isalnum, _folded(message)))))


def _folded(text: str) -> str:
    return fold_typography(text).casefold().strip() if len(text) <= _LONGEST else ""
