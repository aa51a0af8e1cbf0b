"""What a logged question is about, and when two are the same one."""

import re

from goldspan.core.text.normalize import fold_typography, letters_and_numbers, terms
from goldspan.core.text.redaction import PLACEHOLDER

_ENGLISH_FILLER = """
    a about after all also am an and any anyone are as at be been before being but by can could d did do
    does doesn don explain find for from get give got had has have hello help hi how i if in into is isn it
    its just know like ll long m many may me more much must my need no not of ok okay on or our out please
    re s should so some still t tell than thank thanks that the their them then there these they this to up
    us ve want was we were what when where which while who why will with would yes you your
"""
FILLER_WORDS = frozenset(_ENGLISH_FILLER.split())
_CHINESE_FILLER = re.compile(
    "请问|你好|您好|谢谢|好的|怎么[办样]?|怎样|如何|为什么|什么|多少|多久|哪[些里个儿]?|是不是|能不能|可不可以|有没有|是否"
    "|可以|需要|一下|这个|那个|[我你]们|我[想要能]?|[的了吗呢吧啊么你您是]"
)


def question_key(question: str) -> str:
    """Equal for repeats: case, spacing, punctuation and the values behind placeholders do not count."""
    return letters_and_numbers(
        PLACEHOLDER.sub(r" \1 ", question).replace("++", "plusplus").replace("#", "sharp")
    )


def without_filler(question: str) -> str:
    return _CHINESE_FILLER.sub("|", fold_typography(PLACEHOLDER.sub("|", question)).casefold())


def stem(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def keywords(question: str) -> frozenset[str]:
    found = terms(without_filler(question))
    return frozenset(stem(w) for w in found if len(w) > 1 and w not in FILLER_WORDS and not w.isdigit())


def has_topic(question: str) -> bool:
    """Whether it has keywords, which its first words mostly settle."""
    plain = (word for word in question.lower().split() if word.isascii() and word.isalpha())
    return any(len(word) > 1 and word not in FILLER_WORDS for word in plain) or bool(keywords(question))
