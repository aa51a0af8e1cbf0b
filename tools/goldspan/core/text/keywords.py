"""What a question is about, and when two are the same one: the stop list and the stemmer."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from goldspan.core.text.normalize import fold_typography, letters_and_numbers, terms
from goldspan.core.text.redaction import PLACEHOLDER

if TYPE_CHECKING:
    import tantivy

_ASKING = """a about am an and any are as at be been by can could d did do does for from get has have
how i if in is it its kindly know ll m may me much my of on or our please re s shall should so some tell that
the their there these this to us ve was we were what whats which will with would you your"""
_OTHER = """after all also anyone before being but doesn don explain find give got had hello help hi into isn
just like long many more must need no not ok okay out still t than thank thanks them then they up want when
where while who why yes"""
ASKING_WORDS = frozenset(_ASKING.split())
"""The part of the stop list that makes a sentence a question, or a polite one. Splits depend on it."""
FILLER_WORDS = ASKING_WORDS.union(_OTHER.split())
_CHINESE_FILLER = re.compile(
    "请问|你好|您好|谢谢|好的|怎么[办样]?|怎样|如何|为什么|什么|多少|多久|哪[些里个儿]?|是不是|能不能|可不可以|有没有|是否"
    "|可以|需要|一下|这个|那个|[我你]们|我[想要能]?|[的了吗呢吧啊么你您是]"
)


def question_key(question: str) -> str:
    """A key that is equal for the same question, whatever its case, spacing, punctuation and placeholders."""
    spelled = PLACEHOLDER.sub(r" \1 ", question).replace("++", "plusplus").replace("#", "sharp")
    return letters_and_numbers(spelled)


def without_filler(question: str) -> str:
    """The question in lower case, with `|` in place of placeholders and Chinese filler words."""
    return _CHINESE_FILLER.sub("|", fold_typography(PLACEHOLDER.sub("|", question)).casefold())


@cache
def stemmer() -> "tantivy.TextAnalyzer":
    """Snowball's English stemmer, for lower-case words with spaces between them."""
    import tantivy

    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(tantivy.Filter.stemmer("english")).build()


@lru_cache(65536)
def stem(word: str) -> str:
    """The stem of one lower-case word."""
    return "".join(stemmer().analyze(word))


def keywords(question: str) -> frozenset[str]:
    """The stems and Han pairs that say what a text is about: no fillers, numbers or single letters."""
    found = terms(without_filler(question))
    return frozenset(stem(w) for w in found if len(w) > 1 and w not in FILLER_WORDS and not w.isdigit())


def has_topic(question: str) -> bool:
    """Whether it has keywords, which its first words mostly settle."""
    plain = (word for word in question.lower().split() if word.isascii() and word.isalpha())
    return any(len(word) > 1 and word not in FILLER_WORDS for word in plain) or bool(keywords(question))
