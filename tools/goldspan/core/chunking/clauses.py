"""Where numbered clauses start: `3.2`, `Article 5`, `第八条`."""

import re

from goldspan.core.text.outline import CHINESE_NUMERAL

_CLAUSE = re.compile(
    rf"""^[ \t\u3000]{{0,8}}(?P<heading>\#{{1,6}}[ \t]+)?\**(?:
          (?P<chinese>第{CHINESE_NUMERAL}条(?:之[一二三四五六七八九十])?)
        | (?:Article|Clause|Section|§)[ ]?(?P<named>\d{{1,3}}(?:\.\d{{1,3}})*)
          (?=[.:*]*[ \t]*(?:$|[^\sa-z\d,]))
        | (?P<dotted>\d{{1,3}}(?:\.\d{{1,3}})+)(?=\.?\**(?:[ \t\u3000]+[^\sa-z\d%]|[\u4e00-\u9fff]|$))
        | (?P<single>\d{{1,3}})(?=[.、]\**[ \t]*[^\sa-z\d]|(?(heading)[ \t]|(?!)))
    )""",
    re.VERBOSE | re.MULTILINE,
)


def clause_starts(text: str) -> dict[int, str]:
    """Maps the offset at which each clause starts to its number."""
    found = [clause for clause in _CLAUSE.finditer(text) if not _is_wrapped_mention(text, clause)]
    only_singles = all(clause["single"] for clause in found)
    numbers = [clause[clause.lastgroup or 0] for clause in found]
    return {
        clause.start(): number
        for clause, number, following in zip(found, numbers, [*numbers[1:], ""], strict=False)
        # Among other clauses, a bare `2.` is a list item unless it heads 2.1.
        if not clause["single"] or clause["heading"] or only_singles or following.startswith(f"{number}.")
    }


def _is_wrapped_mention(text: str, clause: re.Match[str]) -> bool:
    """`…依照` on one line and `第八条的规定` on the next is a reference, not a new clause."""
    before, after = text[max(0, clause.start() - 2) : clause.start()], text[clause.end() : clause.end() + 1]
    return before[:1].isalpha() and after.isalpha()
