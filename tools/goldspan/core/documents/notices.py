"""Text that speaks of the document itself: notices that withdraw or limit it, and date lines."""

from typing import NamedTuple

from goldspan.core.documents.model import Block
from goldspan.core.text.patterns import ScreenedPattern, lazy_pattern
from goldspan.core.text.sentences import sentence_spans

_WITHDRAWN = (
    r"\b(?:deprecated|obsolete|superseded|withdrawn|archived|repealed|revoked|rescinded|outdated|discontinued"
    r"|out of date|expired|retired|removed in|replaced by|suspended|not (?:yet )?in (?:force|effect)"
    r"|no longer (?:appl\w+|valid|current|in \w+|maintained|supported|available|used))\b"
    r"|[废廢]止|作[废廢]|失效|[弃棄]用|[过過][时時期]"
    r"|不再(?:[适適]用|有效|维护|支持|[执執]行)|[停暂][止停](?:[执執]行|使用)"
    r"|已被?(?:取代|替代|归档|撤销|移除)"
)
_LIMITED = (
    r"\b(?:(?:appl\w+|available|valid) (?:only|solely)|only (?:appl\w+|available|valid|for)"
    r"|(?:does|do) not apply|not (?:applicable|available))\b|[仅僅只](?:[适適]用|限)|不[适適]用"
)
_DOCUMENT = (
    r"\b(?:this|these) (?:page|document|policy|agreement|guide|handbook|manual|version|edition|rules|terms)\b"
    r"|本(?:文|页|頁|办法|辦法|规定|規定|制度|政策|通知|合同|协议|手册|版)"
)
_SECTION = (
    r"\b(?:this|the following) (?:section|chapter|article|part|clause)\b"
    r"|本[节節章条條]|[以如]下(?:内容|规定|条款)"
)
_VERDICT = ScreenedPattern(f"(?i){_WITHDRAWN}|{_LIMITED}")
_OF_ITSELF = lazy_pattern(f"(?i)(?:{_DOCUMENT}|{_SECTION}).{{0,60}}?(?:{_WITHDRAWN}|{_LIMITED})")
_WITHDRAWS_DOCUMENT = lazy_pattern(f"(?i)(?:{_DOCUMENT}).{{0,40}}?(?:{_WITHDRAWN})")
_IS_WITHDRAWN = lazy_pattern(
    rf"""["”》]? ?(?:(?:is|are|was|were|has|have|been|will|be|now) """
    rf"""|自[^，。]{{1,20}}起|[现已将]){{0,4}}(?:{_WITHDRAWN})"""
)
_KIND_OF_NOTE = (
    "(?:notes?|notice|warning|important|caution|danger|tip|info|examples?|注意?|警告|提示|重要|例如|示例)"
)
_LABELLED = lazy_pattern(rf"(?i)\W{{0,4}}{_KIND_OF_NOTE}\s*[:：]")
_NOTE_TITLE = lazy_pattern(rf"(?i)\W{{0,4}}{_KIND_OF_NOTE}\W{{0,4}}")
# Up to these sizes, a note or a paragraph needs no subject to speak of its section. A longer one mostly
# speaks of something else, such as a flag that is deprecated.
_BANNER_BYTES = 240
_STAMP_BYTES = 40

_DATE_LINE = ScreenedPattern(
    r"(?im)^[ \t(（]*(?:(?:effective|revision|issue|publication)(?: date| as of| from| on)?"
    r"|date(?: of issue)?"
    r"|(?:last )?(?:updated|modified|revised|reviewed|published|edited)(?: on)?"
    r"|(?:最后|最近|版本)?(?:生效|更新|发布|修订|修改|施行|实施)(?:日期|时间|于)?)[ \t]*[:：]?[ \t]*"
    r"(?:[a-z]{3,9}\.? )?[\d ,./-]{0,7}(?:(?:st|nd|rd|th),? )?(?:[a-z]{3,9},? )?"
    r"(?:19|20)\d\d[\d 年月日./-]{0,10}[ \t)）.。]*$"
)


class Notice(NamedTuple):
    """The sentences of a block that withdraw or limit what stands around it."""

    words: str
    whole_document: bool
    sure: bool = True
    """False for a long text whose subject is only the document's title, which may as well name a product."""


def notice_in(block: Block, title: str = "", *, under_label: bool = False) -> Notice | None:
    """Finds a notice. Unless it is a short banner, its subject must be the section or the document."""
    if block.kind not in ("note", "paragraph", "heading") or not _VERDICT.search(words := block.words):
        return None
    words = " ".join(words.split())
    stands_out = block.kind == "note" or block.bold or under_label or _LABELLED.match(words)
    size = len(words.encode())
    banner = block.kind != "heading" and size <= (_BANNER_BYTES if stands_out else _STAMP_BYTES)
    sentences = [words[start:end] for start, end in sentence_spans(words)]
    by_title = bool(title) and any(_withdraws(title, sentence) for sentence in sentences)
    sure = banner or any(map(_OF_ITSELF.search, sentences))
    if not (sure or by_title):
        return None
    found = " ".join(filter(_VERDICT.search, sentences))
    whole_document = by_title or any(map(_WITHDRAWS_DOCUMENT.search, sentences))
    return Notice(found, whole_document, sure or size <= _BANNER_BYTES)


def _withdraws(title: str, sentence: str) -> bool:
    _, named, rest = sentence.casefold().partition(title.casefold())
    return bool(named and _IS_WITHDRAWN.match(rest))


def is_note_title(words: str) -> bool:
    """Whether a line only says what kind of note follows, as "Warning" does."""
    return _NOTE_TITLE.fullmatch(words) is not None


def date_lines(text: str) -> list[str]:
    """Lists the lines that only say when the document was issued, changed or took effect."""
    return [" ".join(line[0].split()) for line in _DATE_LINE.finditer(text)]


def without_date_lines(text: str) -> str:
    """Drops those lines."""
    return _DATE_LINE.remove(text)
