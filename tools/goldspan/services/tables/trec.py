"""TREC's relevance judgments (qrels) and runs, read as trec_eval reads them."""

import csv
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import gt
from typing import NamedTuple

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode

Qrels = dict[str, dict[str, int]]
"""From query to document to grade."""

_BLOCK = 100_000
_GRADE = re.compile(r"([-+]?[0-9]{1,9})(?:\.0*)?")
_QRELS_FORM = "A line of qrels is `QUERY 0 DOCUMENT GRADE` or `QUERY DOCUMENT GRADE`, all lines alike."
_RUN_FORM = "A line of a TREC run is `QUERY Q0 DOCUMENT RANK SCORE TAG`, with spaces or tabs between."


class TrecRun(NamedTuple):
    """A TREC run's rankings, and the name that it gives its system."""

    rankings: dict[str, list[str]]
    """From query to documents, best first."""
    tag: str


class Judgment(NamedTuple):
    """One line of qrels: how relevant a passage is to a query."""

    file: str
    line: int
    query_id: str
    passage_id: str
    grade: int


def read_judgments(lines: Iterable[str], file: object) -> Iterator[Judgment]:
    """Reads TREC's four columns or BEIR's three, passing over a header and comments.

    The first row sets the number of columns. Two different grades for one pair are an error.
    """
    grades: dict[tuple[str, str], int] = {}
    columns = 0

    def error(cause: str, remedy: str = _QRELS_FORM) -> InputError:
        return InputError.of("qrels", cause, remedy, file=file, line=number)

    for number, line in enumerate(map(str.strip, lines), 1):
        # BEIR has no comments, and its ids may start with any character.
        if not line or (line[0] == "#" and not (columns == 3 and line.count("\t") == 2)):
            continue
        cells = _cells(line, columns)
        if not columns and len(cells) in (3, 4):
            columns = len(cells)
            if not re.search(r"\d", cells[0] + cells[-1]):
                continue  # A header.
        if len(cells) != columns:
            raise error(f"expected {columns or 4} columns, found {len(cells)}")
        if not (written := _GRADE.fullmatch(cells[-1])):
            raise error(f"the grade `{cells[-1][:40]}` is not a whole number")
        query, passage, grade = cells[0], cells[-2], int(written[1])
        if grades.setdefault((query, passage), grade) != grade:
            cause = f"`{passage}` has two different grades for query `{query}`"
            raise error(cause, "Delete one of the two lines.")
        yield Judgment(str(file), number, query, passage, grade)


def _cells(line: str, columns: int) -> list[str]:
    """Splits at tabs where they give the columns, so that ids may hold spaces; otherwise at white space."""
    words = line.split()
    plain_trec = columns != 3 and len(words) == 4 and words[1] in ("0", "Q0")
    if plain_trec or line.count("\t") + 1 not in ((columns,) if columns else (3, 4)):
        return words
    return [cell.strip() for cell in next(csv.reader([line[:10_000].replace("\r", " ")], delimiter="\t"))]


def parse_qrels(data: bytes, file: object) -> Qrels:
    """Reads a whole file of qrels, which must hold at least one judgment."""
    qrels: Qrels = {}
    for judgment in read_judgments(_lines(data, file), file):
        qrels.setdefault(judgment.query_id, {})[judgment.passage_id] = judgment.grade
    if not qrels:
        raise InputError.of("qrels", "contains no judgment", _QRELS_FORM, file=file)
    return qrels


def parse_trec_run(data: bytes, file: object) -> TrecRun:
    """Reads a TREC run.

    The rank column is ignored: the order is by score, and of equal scores the later name is first.
    """
    found: defaultdict[str, tuple[array[float], list[str]]] = defaultdict(lambda: (array("d"), []))
    query = tag = ""
    # A run has millions of lines, so a sound one takes the fewest steps.
    for number, line in enumerate(_lines(data, file), 1):
        fields = line.split()
        if len(fields) < 6 or fields[0] != query:
            if not fields or fields[0][0] == "#":
                continue
            if len(fields) < 6:
                cause = f"expected 6 columns, found {len(fields)}"
                raise InputError.of("run", cause, _RUN_FORM, file=file, line=number)
            query, tag = fields[0], tag or fields[5]
            scores, names = found[query]
        try:
            score = float(fields[4])
        except ValueError:
            score = math.nan
        if score != score:
            cause = f"the score `{fields[4][:40]}` is not a number"
            raise InputError.of("run", cause, _RUN_FORM, file=file, line=number)
        scores.append(score)
        names.append(fields[2])
    return TrecRun({query: _best_first(*own) for query, own in found.items()}, tag)


def _best_first(scores: Sequence[float], names: list[str]) -> list[str]:
    if all(map(gt, scores, scores[1:])):
        return names
    return [name for _, name in sorted(zip(scores, names, strict=True), reverse=True)]


def _lines(data: bytes, file: object) -> Iterator[str]:
    return chain.from_iterable(_blocks(decode(data, file), file))


def _blocks(text: str, file: object) -> Iterator[list[str]]:
    """A few thousand lines at a time, which halves the memory."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        if end - start > limits.LINE_BYTES + _BLOCK:
            cause = f"has a line longer than {limits.LINE_BYTES // limits.MEGABYTE} MB"
            raise InputError.of("too-large", cause, "Put one record on each line.", file=file)
        yield text[start:end].split("\n")
        start = end + 1
