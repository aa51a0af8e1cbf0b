"""Text that speaks of the document itself: notices that withdraw or limit it, and date lines."""

import re
from collections.abc import Iterator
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
VERDICT = ScreenedPattern(f"(?i){_WITHDRAWN}|{_LIMITED}")
_OF_ITSELF = lazy_pattern(f"(?i)(?:{_DOCUMENT}|{_SECTION}).{{0,60}}?(?:{_WITHDRAWN}|{_LIMITED})")
_WITHDRAWS_DOCUMENT = lazy_pattern(f"(?i)(?:{_DOCUMENT}).{{0,40}}?(?:{_WITHDRAWN})")
# What may stand between a document's name and the verdict on it: an edition, an aside, verbs, a date.
_VERDICT_FOLLOWS = lazy_pattern(
    r"""(?i)["”’'》」]?(?: ?(?:[(（][^()（）]{1,60}[)）]|,[^,]{1,60},"""
    r"|(?:of |v|version )?\d[\d./-]*+(?:年?版)?)){0,3}"
    r" ?(?:(?:is|are|was|were|has|have|had|been|will|shall|be|being|now|hereby|\w+ly) "
    r"|[自于於从][^，。]{1,20}[起日]|正式|同时|予以|[现已经将被即]){0,5}"
    f"(?P<verdict>{_WITHDRAWN}|{_LIMITED})"
)
_WITHDRAWAL_PRECEDES = lazy_pattern(
    r"(?i)(?P<verdict>\b(?:withdr[ae]wn?|repeal|revoke|rescind|retire|supersede|archive)(?:s|e?d)? "
    r"""|[废廢]止|撤[销銷])(?:the )?["“‘'《「]?$"""
)
_DEPRECATED = lazy_pattern("(?i)deprecated|[弃棄]用")
# A notice seldom repeats what a title says of its edition.
_EDITION = lazy_pattern(
    r"(?i)[(（][^()（）]*[)）]|(?<!\d)(?:19|20)\d\d(?!\d)(?:年度?)?版?|\b(?:v|version )\d[\d.]*|[《》]"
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
_REACH = 20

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
    """False for a long text that only deprecates what the title names, which is then still in force."""


def notice_in(block: Block, title: str = "", *, under_label: bool = False) -> Notice | None:
    """Finds a notice. Unless it is a short banner, it must speak of the section or the document.

    It may call the document by its `title`.
    """
    if block.kind not in ("note", "paragraph", "heading") or not VERDICT.search(words := block.words):
        return None
    words = " ".join(words.split())
    stands_out = block.kind == "note" or block.bold or under_label or _LABELLED.match(words)
    size = len(words.encode())
    banner = block.kind != "heading" and size <= (_BANNER_BYTES if stands_out else _STAMP_BYTES)
    sentences = [words[start:end] for start, end in sentence_spans(words)]
    name = " ".join(_EDITION.sub(" ", title).split()).strip(" -–—:：,")
    by_title = [verdict for sentence in sentences for verdict in _verdicts_on(name, sentence)] if name else []
    sure = banner or any(map(_OF_ITSELF.search, sentences))
    if not (sure or by_title):
        return None
    found = " ".join(filter(VERDICT.search, sentences))
    whole_document = bool(by_title) or any(map(_WITHDRAWS_DOCUMENT.search, sentences))
    sure = sure or size <= _BANNER_BYTES or not all(map(_DEPRECATED.fullmatch, by_title))
    return Notice(found, whole_document, sure)


def _verdicts_on(name: str, sentence: str) -> Iterator[str]:
    """The words by which a sentence withdraws or limits what has this name. A mere mention has none."""
    for named in re.finditer(f"(?i)(?<![a-z]){re.escape(name)}(?![a-z])", sentence):
        before = max(named.start() - _REACH, 0), named.start()
        found = _VERDICT_FOLLOWS.match(sentence, named.end()) or _WITHDRAWAL_PRECEDES.search(
            sentence, *before
        )
        if found:
            yield found["verdict"]


def is_note_title(words: str) -> bool:
    """Whether a line only says what kind of note follows, as "Warning" does."""
    return _NOTE_TITLE.fullmatch(words) is not None


def date_lines(text: str) -> list[str]:
    """Lists the lines that only say when the document was issued, changed or took effect."""
    return [" ".join(line[0].split()) for line in _DATE_LINE.finditer(text)]


def without_date_lines(text: str) -> str:
    """Drops those lines."""
    return _DATE_LINE.remove(text)
