"""One document as chunks, under each strategy."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from goldspan.core.chunking import ids
from goldspan.core.chunking.packing import pack, pack_fixed
from goldspan.core.chunking.rulers import Ruler, Tokenize, character_ruler, token_ruler
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.documents.readers.delimited import one_line_per_row
from goldspan.core.text.outline import CHINESE_NUMERAL, Section, sections
from goldspan.core.text.patterns import lazy_pattern
from goldspan.core.text.sentences import trim

_CLAUSE = lazy_pattern(
    rf"""^[ \t\u3000]{{0,8}}(?P<heading>\#{{1,6}}[ \t]+)?\**(?:
          (?P<chinese>第{CHINESE_NUMERAL}条(?:之[一二三四五六七八九十])?)
        | (?:Article|Clause|Section|§)[ ]?(?P<named>\d{{1,3}}(?:\.\d{{1,3}})*)
          (?=[.:*]*[ \t]*(?:$|[^\sa-z\d,]))
        | (?P<dotted>\d{{1,3}}(?:\.\d{{1,3}})+)(?=\.?\**(?:[ \t\u3000]+[^\sa-z\d%]|[\u4e00-\u9fff]|$))
        | (?P<single>\d{{1,3}})(?=[.、]\**[ \t]*[^\sa-z\d]|(?(heading)[ \t]|(?!)))
    )""",
    re.VERBOSE | re.MULTILINE,
)


class Cuts(NamedTuple):
    """A document's chunks in order, column by column, which is much quicker than an object for each."""

    ids: list[str]
    starts: list[int]
    ends: list[int]
    clauses: list[str]
    texts: list[str]


def cut_document(
    doc_id: str, stem: str, text: str, settings: ChunkingSettings, tokenize: Tokenize | None = None
) -> Cuts:
    """Cuts a document into chunks by the strategy of the settings, and gives each its id."""
    size, overlap = settings.size, settings.overlap
    ruler = token_ruler(text, tokenize, size, overlap) if tokenize else character_ruler(size, overlap)
    starts: list[int] = []
    ends: list[int] = []
    if settings.strategy in ("recursive", "clause") and doc_id.lower().endswith((".csv", ".tsv")):
        pack(one_line_per_row(text), 0, 0, len(text), ruler, starts, ends, gap="\n")
        clauses = [""] * len(starts)
    elif settings.strategy == "recursive":
        clauses = _by_section(text, ruler, starts, ends)
    elif settings.strategy == "clause":
        clauses = _by_clause(text, ruler, starts, ends)
    else:
        if settings.strategy == "fixed":
            pack_fixed(text, ruler, starts, ends)
        elif text.strip():
            starts, ends = ([edge] for edge in trim(text, 0, len(text)))
        clauses = heading_paths(text, starts)
    texts = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    if settings.ids == "content":
        names = ids.content_ids(doc_id, texts)
    else:
        names = (
            ids.clause_ids(stem, clauses) if settings.ids == "clause" else ids.position_ids(stem, len(texts))
        )
    return Cuts(names, starts, ends, clauses, texts)


def heading_paths(text: str, offsets: Sequence[int]) -> list[str]:
    """Returns the headings above each offset, joined as in `Travel > Hotels`."""
    found = sections(text)
    starts, paths = [section.start for section in found], [_path(section) for section in found]
    return [paths[bisect_right(starts, offset) - 1] for offset in offsets]


def _path(section: Section) -> str:
    return " > ".join(section.headings)


def _by_section(text: str, ruler: Ruler, starts: list[int], ends: list[int]) -> list[str]:
    clauses: list[str] = []
    start = 0
    for section in sections(text):
        # A heading with nothing under it goes with the next section, not into a chunk of its own.
        bare_heading = section.end - section.body < 20 and not text[section.body : section.end].strip()
        if not bare_heading or section.end == len(text):
            pack(text, start, section.body, section.end, ruler, starts, ends)
            clauses += [_path(section)] * (len(starts) - len(clauses))
            start = section.end
    return clauses


def _by_clause(text: str, ruler: Ruler, starts: list[int], ends: list[int]) -> list[str]:
    labels = {section.start: _path(section) for section in sections(text)} | clause_starts(text)
    clauses: list[str] = []
    for start, end in pairwise([*sorted(labels), len(text)]):
        body = text.find("\n", start, end) if text.startswith("#", start) else start
        pack(text, start, max(start, body), end, ruler, starts, ends)
        clauses += [labels[start]] * (len(starts) - len(clauses))
    return clauses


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
