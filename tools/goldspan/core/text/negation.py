"""The words that say no, in English and Chinese."""

import re

from goldspan.core.text.patterns import lazy_pattern

_ALWAYS_DENIES_NEXT = "never|neither|nor|cannot|excludes?|prohibits?|forbids?"
DENIES_NEXT = (
    rf"(?:{_ALWAYS_DENIES_NEXT}|rather than|instead of|not(?! (?:only|just|forget|hesitate)\b)"
    r"|no(?! (?:problem|worries|doubt|matter)\b|\.? ?\d))"
)
BARRED = (
    r"(?:prohibited|forbidden|banned|barred|disallowed|off.limits|excluded|ineligible|unavailable"
    r"|unnecessary|rejected|waived)"
)
# Most words that begin with 不, 无, 未 or 非 deny nothing: 不同, 无论, 未来, 非常.
DENIES_IN_CHINESE = (
    r"(?:(?<!不)不(?![同过仅但断少久管论错然锈动良妨])|没有?(?!问题|错|收)|无(?![论线限数穷机理])"
    r"|未(?![来成知])|[并而绝]非|禁止|严禁|勿)"
)
ALWAYS_DENIES = rf"\b(?:{_ALWAYS_DENIES_NEXT}|without|none|nobody|nothing|unable|{BARRED})\b|n['’]t\b"
"""The English words that deny whatever stands beside them."""

# ASCII, so that a word ends where a Han character begins.
DENIAL = lazy_pattern(rf"\b{DENIES_NEXT}\b|{ALWAYS_DENIES}|{DENIES_IN_CHINESE}", re.IGNORECASE | re.ASCII)
"""A word that surely denies. Idioms such as "not only" are passed over, or a right answer would fail."""
