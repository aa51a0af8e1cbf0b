"""The form in which context is compared."""

import re
from functools import lru_cache

from goldspan.core.text.normalize import NUMBER, fold_typography

# Mb is not MB, and mW is not MW.
_UNIT = re.compile(r"(?<![A-Za-z])([kKmMGT]i?(?:[bB](?:ps|it)?|Wh?|Pa|Hz|[JV]))(?![A-Za-z])")
# Currencies, comparisons, arrows, ticks, crosses and emoji; the sharp of C#; a star that points to a note.
_SYMBOL = r"""
    [$%+<=>\u00a2-\u00a5°±×÷†‡※‰‱\u058f\u060b\u09f3\u0e3f\u17db\u20a0-\u20c0\ufdfc℃℉]
  | [\u2190-\u23ff\u25a0-\u27bf\u2a7d\u2a7e\u2b00-\u2bff\U0001f000-\U0001faff]
  | !(?==)
  | (?<=[A-Za-z])\#
  | (?<=[^\s*])\*(?![*\w])
"""
_KEPT = re.compile(rf"([^\W\d_]+)|({NUMBER})|({_SYMBOL})", re.VERBOSE)


@lru_cache(4096)
def meaning(text: str) -> str:
    """Keeps letters, numbers and symbols that carry meaning. Letter case survives only in units."""
    pieces = _UNIT.split(fold_typography(text))
    cased = "".join([piece if number % 2 else piece.casefold() for number, piece in enumerate(pieces)])
    parts = _KEPT.findall(cased)
    return "".join([letters or symbol or f"({''.join(number.split())})" for letters, number, symbol in parts])
