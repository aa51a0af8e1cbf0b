"""The terms that a document defines, in English and Chinese, and where a text uses them.

Only words count, and not bold type, so that a document defines the same terms in every kind of file.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from goldspan.core.anchoring.clauses import Clauses
from goldspan.core.anchoring.page import CUT
from goldspan.core.documents.outline import Outline
from goldspan.core.documents.view import View
from goldspan.core.text.patterns import ScreenedPattern, lazy_pattern
from goldspan.core.text.sentences import sentence_spans, sentences

_QUOTED = r"""["“‘'「]([^"“”‘’「」.。]{2,50}?),?["”’'」]"""
_WORDS = r"((?!(?i:this|that|these|it|which|there|by|no|any|all)\b)[A-Za-z][\w'’-]*(?: [\w'’-]+){0,3}?)"
_HAN_TERM = r"""["“「]?([^\s，。；：、"“”「」（）(),:;]{2,20}?)["”」]?(?:[（(][^（）()]{1,30}[)）])?"""
_OPENING = r"(?:(?:In|For|As used|Under|Here)\b[^,]{0,60}, )?(?i:the (?:term|word|phrase) |an? |the )?"
_MEANS = r"(?:shall )?(?:means?(?! that\b)|refers? to|(?:is|are) defined as|has the meaning)\b"
_STATED = lazy_pattern(
    rf"{_QUOTED}(?: \([^()]{{1,40}}\))?,? {_MEANS}"
    rf"|^{_OPENING}{_QUOTED}(?:,? (?:or |and )?{_QUOTED})*(?: {_MEANS}| (?:is|are|includes?|covers?)\b|:)"
    rf"|^{_OPENING}{_WORDS}(?: \([^()]{{1,40}}\))? (?!mean\b|refer\b){_MEANS}"
    rf"|所(?:称|稱|说|指)的?{_HAN_TERM}[，,：:]? ?(?:是|系指|指|包括|为)"
    rf"|(?:^|[，；：]|中的)(?![这那它其也即就]|[^，；：]*所[称稱说指]){_HAN_TERM}[，,：:]? ?"
    rf"(?:是指|系指|係指|指的是|(?<=[，,：:”」\"])指(?![导定出示标南挥令引派针向]))"
)
_SHORT_NAME = lazy_pattern(
    r"""\((?:[^()"“]{0,30} )?["“]([A-Z][^"“”()]{1,40})["”]\)"""
    rf"|[（(]以?下[简簡统合]?[称稱]为?[：:]?{_HAN_TERM}[)）]"
)
_GLOSSARY = lazy_pattern(
    r"(?i)\b(?:definitions?|glossary|terminology|(?:defined|key) terms)\b|[定释釋][义義]$|术语|名词解释"
)
_TERM_COLUMN = lazy_pattern(r"(?i)(?:defined )?terms?|术语|名词")
_ENTRY = lazy_pattern(rf"{_HAN_TERM}(?:[：:]|指)|{_OPENING}{_WORDS}(?::| ?[–—]| -| (?:is|are)\b|\. )")
_CLUE = ScreenedPattern(r"""mean|refers? to|defined as|["”’'」](?:[):]| is| are| incl| cover)|[指称稱]""")
_GOES_ON = lazy_pattern(
    r"(?i)^(?:(?:it|they|but|however|such)\b|th(?:is|at) (?:is|does|means|applies|covers)\b|[但其该此这])"
    r"|\b(?:includ|exclud|except|count(?:s|ed)?\b|cover|qualif|considered|treated as|deemed|are not\b)"
    r"|包[括含]|不[含算计属]|除外|视[为同]|计[入算]|属于|在内"
)
# A short name stands for the phrase just before it, and not for all that its sentence says.
_NAMED_BYTES = 70
_WORD = lazy_pattern(r"[A-Za-z0-9]+|[^\W_]")
OPEN_END = lazy_pattern(r"(?i),? ?\b(?:or|and)(?: any)? (?:other|similar)\b|(?:或者?|以?及|和)其[他它]")
"""What makes a list's members mere examples."""
_PARTIES = frozenset(["you", "your", "we", "us", "our", "note", "example"])
_LONGEST_TERM = 40


class Definition(NamedTuple):
    """What a document says that a term means."""

    term: str
    words: str
    block: int
    form: Literal["formal", "informal", "short name"]
    """A formal one has quotation marks or 所称. A short name stands in brackets, as `(the "Program")`."""


class Definitions:
    """Finds a document's definitions."""

    def __init__(self, view: View, outline: Outline, clauses: Clauses) -> None:
        self._view, self._outline, self._clauses = view, outline, clauses

    @cached_property
    def by_term(self) -> dict[str, list[Definition]]:
        """Each term's definitions, under the term in small letters."""
        found = defaultdict(list)
        clues = self._view.blocks_with(_CLUE)
        stated = [one for number in clues for one in self._stated_in(number)]
        taken = {one.block for one in stated if one.form != "short name"}
        for one in (*stated, *(entry for entry in self._glossary() if entry.block not in taken)):
            if len(one.term) <= _LONGEST_TERM and one.term.casefold() not in _PARTIES:
                found[one.term.casefold()].append(one)
        return dict(found)

    def used_in(self, text: str) -> list[str]:
        """Lists the defined terms that a text uses. A term within a longer one is not used."""
        used, folded = [], text.casefold()
        for term in self._longest_first:
            if term[:-1] in folded:
                text, count = self._use_of(term).subn("\0", text)
                used += [term] * bool(count)
        return sorted(used)

    def is_example_in(self, text: str, term: str) -> bool:
        """Whether a text names a term only in an open list, as in "Devices or other property"."""
        return all(OPEN_END.match(text, use.end()) for use in self._use_of(term).finditer(text))

    @cached_property
    def _longest_first(self) -> list[str]:
        return sorted(self.by_term, key=len, reverse=True)

    @cached_property
    def _uses(self) -> dict[str, re.Pattern[str]]:
        return {}

    def _use_of(self, key: str) -> re.Pattern[str]:
        if key not in self._uses:
            term = self.by_term[key][0].term
            stem = re.escape(re.sub(r"(?<=[a-z]{3})(?:y|(?<!s)s)$", "", term))
            # Where a document writes "the Service", a plain "service" is the ordinary word.
            exact = term != key and re.search(rf"[a-z,] {stem}(?![\w ]*(?:means|refers))", self._view.text)
            self._uses[key] = re.compile(
                rf"(?<![A-Za-z]){stem}(?:y|ies|e?s)?(?![A-Za-z])" if term[-1].isascii() else stem,
                0 if exact else re.IGNORECASE,
            )
        return self._uses[key]

    def _stated_in(self, number: int) -> Iterator[Definition]:
        if self._view.blocks[number].kind in ("code", "heading", "front"):
            return
        words = self._view.words(number)
        starts: list[tuple[int, list[str]]] = []
        for start, end in sentence_spans(words):
            sentence, done = words[start:end], 0
            if terms := [term for one in _STATED.finditer(sentence) for term in one.groups() if term]:
                starts.append((start, terms))
            for name in _SHORT_NAME.finditer(sentence):
                yield Definition(
                    name[1] or name[2], _named(sentence[done : name.start()], name[0]), number, "short name"
                )
                done = name.end()
        below = self._clauses.text(self._clauses.extent(number)[1:]) if starts else ""
        for (start, terms), (end, _) in zip(starts, [*starts[1:], (len(words), [])], strict=False):
            first, *later = sentences(words[start:end])
            for term in terms:
                # The rest of a paragraph may turn to other matters, such as the rules for the thing defined.
                kept = [one for one in later if term in one or _GOES_ON.search(one)]
                said = " ".join([first, *kept, below * (end == len(words))]).strip()
                is_formal = re.search(rf"""(?:["“‘'「]|所[称稱]的?){re.escape(term)}""", first)
                yield Definition(term, said, number, "formal" if is_formal else "informal")

    def _glossary(self) -> Iterator[Definition]:
        """Finds entries that need no verb: under a heading such as "Definitions", or in a table of terms."""
        blocks, words = self._view.blocks, self._view.words
        listed = {
            number
            for section in self._outline.sections[1:]
            if _GLOSSARY.search(section.headings[-1])
            for number in self._clauses.extent(section.first)[1:]
        }
        tables = set()
        for number, block in enumerate(blocks):
            if cell := block.cell:
                if cell.row == cell.column == 0 and (
                    number in listed or _TERM_COLUMN.fullmatch(words(number))
                ):
                    tables.add(cell.table)
                elif cell.table in tables and cell.column == 0 and len(words(number)) > 1:
                    yield Definition(words(number).strip('"“”'), self._row(number), number, "informal")
            elif number in listed and block.kind != "code" and len(words(number)) > 1:
                entry = _ENTRY.match(words(number))
                term = words(number) if block.kind == "heading" else entry and (entry[1] or entry[2])
                if term:
                    yield Definition(
                        term.strip('"“”'),
                        self._clauses.text(self._clauses.extent(number)),
                        number,
                        "informal",
                    )

    def _row(self, first: int) -> str:
        blocks, end = self._view.blocks, first + 1
        while end < len(blocks) and (cell := blocks[end].cell) and cell.column:
            end += 1
        return self._clauses.text(range(first, end))


def _named(before: str, brackets: str) -> str:
    """Only words count towards the reach, so that other quotation marks or spaces cannot move the cut."""
    size = 0
    for word in reversed(list(_WORD.finditer(before))):
        if (size := size + len(word[0].encode())) > _NAMED_BYTES:
            return CUT + before[word.end() :].lstrip() + brackets
    return before.lstrip() + brackets
