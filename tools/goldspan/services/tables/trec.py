"""TREC's relevance judgments (qrels) and runs, read as trec_eval reads them."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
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
_BEIR_HEADER = ["query-id", "corpus-id", "score"]
_QRELS_FORM = "A line of qrels is `QUERY 0 DOCUMENT GRADE`, with spaces or tabs between."
_RUN_FORM = "A line of a TREC run is `QUERY Q0 DOCUMENT RANK SCORE TAG`, with spaces or tabs between."


class TrecRun(NamedTuple):
    rankings: dict[str, list[str]]
    """From query to documents, best first."""
    tag: str


def parse_qrels(data: bytes, file: object) -> Qrels:
    """Also reads BEIR's three columns, where they stand under BEIR's header."""
    qrels: defaultdict[str, dict[str, int]] = defaultdict(dict)
    columns = 4
    for number, line in enumerate(_lines(data, file), 1):
        fields = line.split()
        if not fields or fields[0][0] == "#":
            continue
        if not qrels and [field.lower() for field in fields] == _BEIR_HEADER:
            columns = 3
            continue
        if len(fields) != columns:
            cause = f"expected {columns} columns, found {len(fields)}"
            raise InputError.of("qrels", cause, _QRELS_FORM, file=file, line=number)
        if not (written := _GRADE.fullmatch(fields[-1])):
            cause = f"the grade `{fields[-1][:40]}` is not a whole number"
            raise InputError.of("qrels", cause, _QRELS_FORM, file=file, line=number)
        query, document, grade = fields[0], fields[-2], int(written[1])
        if qrels[query].setdefault(document, grade) != grade:
            cause = f"`{document}` has two different grades for query `{query}`"
            raise InputError.of("qrels", cause, "Delete one of the two lines.", file=file, line=number)
    if not qrels:
        raise InputError.of("qrels", "holds no judgment", _QRELS_FORM, file=file)
    return dict(qrels)


def parse_trec_run(data: bytes, file: object) -> TrecRun:
    """The rank column is ignored: the order is by score, and of equal scores the later name is first."""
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
