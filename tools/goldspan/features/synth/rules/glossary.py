"""Rewording a question with the team's own synonyms."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from goldspan.core.text.normalize import HAN

# Two of these side by side are one word; Chinese has no such boundary.
_INSIDE_A_WORD = re.compile(rf"[^\W{HAN}]{{2}}")
_ARTICLE = re.compile(r"\b([Aa])n? $")


class Swap(NamedTuple):
    """A question in which a term was replaced by one of its synonyms."""

    term: str
    synonym: str
    question: str


class Glossary:
    """Finds a team's terms in questions, and replaces them with their synonyms."""

    def __init__(self, synonyms: Mapping[str, Sequence[str]]) -> None:
        self._entries = [(term.strip(), [one.strip() for one in others]) for term, others in synonyms.items()]
        self._finder = AhoCorasick([_lower(term) for term, _ in self._entries])

    def swaps(self, question: str) -> Iterator[Swap]:
        """One new question for each synonym of each term in it. Of terms that overlap, the longest counts."""
        found = self._finder.find_matches_as_indexes(_lower(question), overlapping=True)
        places: dict[int, list[tuple[int, int]]] = {}
        reached = 0
        for number, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            whole = not any(edge and _INSIDE_A_WORD.match(question, edge - 1) for edge in (start, end))
            if whole and start >= reached:
                places.setdefault(number, []).append((start, end))
                reached = end
        for number, spans in places.items():
            term, synonyms = self._entries[number]
            yield from (Swap(term, synonym, _replaced(question, spans, synonym)) for synonym in synonyms)


def _lower(text: str) -> str:
    """Keeps the length, and so the offsets."""
    return "".join(char.lower()[0] for char in text)


def _replaced(question: str, spans: list[tuple[int, int]], synonym: str) -> str:
    for start, end in reversed(spans):
        opens = start == 0 and question[0].isupper() and synonym.islower()
        before = _ARTICLE.sub(r"\1n " if synonym[0].lower() in "aeio" else r"\1 ", question[:start])
        question = before + (synonym.capitalize() if opens else synonym) + question[end:]
    return question
