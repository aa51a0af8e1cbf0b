"""Relevance judgements: TREC's qrels, and what BEIR and MS MARCO share with them."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from goldspan.core.model.errors import InputError
from goldspan.core.text.messages import counted
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, LeftOut, Quote, clean, entries
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.services.tables.reader import Row
from goldspan.services.tables.text_lines import read_lines

MOST_UNJUDGED_PASSAGES = 50_000
"""Each passage becomes a file, and git is slow with millions of them."""


class Judgement(NamedTuple):
    file: str
    line: int
    query_id: str
    passage_id: str
    grade: int


def read_judgements(path: Path, encoding: str) -> Iterator[Judgement]:
    """Three columns, as BEIR has them, or TREC's four. Ids may hold spaces where tabs part them."""
    lines = (
        (number, line.strip()) for number, line in enumerate(read_lines(path, encoding), 1) if line.strip()
    )
    for position, (number, line) in enumerate(lines):
        cells = next(csv.reader([line[:10_000]], delimiter="\t")) if "\t" in line else line.split()
        if len(cells) in (3, 4) and re.fullmatch(r"-?\d{1,9}(\.0)?", grade := cells[-1].strip()):
            yield Judgement(str(path), number, cells[0].strip(), cells[-2].strip(), int(float(grade)))
        elif position or len(cells) not in (3, 4):
            remedy = "Write a query's id, a passage's id and a whole number, with tabs between them."
            raise InputError.of("bad-row", "is not a relevance judgement", remedy, file=path, line=number)


def add_judged(
    batch: Batch,
    request: ImportRequest,
    queries: Iterable[Row],
    judgements: list[Judgement],
    passages: Iterable[Row],
) -> None:
    """Each passage is a document, and the evidence for a query is its relevant passages, whole."""
    quotes = _add_passages(batch, passages, {judgement.passage_id for judgement in judgements})
    by_query: dict[str, list[Judgement]] = {}
    for judgement in judgements:
        by_query.setdefault(judgement.query_id, []).append(judgement)
    asked = set()
    for row in queries:
        asked.add(row.text("id"))
        grades = {one.passage_id: one.grade for one in by_query.get(row.text("id"), ()) if one.grade > 0}
        best_first = sorted(grades, key=lambda name: -grades[name])
        found = [
            quotes.get(name) or Quote(f"passage {name}", fault="the set's corpus lacks it")
            for name in best_first
        ]
        provenance = {"grades": grades} if grades else {}
        batch.add(row, entries(found, request.match or "any"), data_source="public", provenance=provenance)
    unasked = [one for one in judgements if one.query_id not in asked]
    batch.left_out += [
        LeftOut(one.file, one.line, "judges no query of the set", one.query_id) for one in unasked
    ]
    if judgements:
        zeros = sum(judgement.grade <= 0 for judgement in judgements)
        batch.notes.append(f"Read {counted(len(judgements), 'judgement')}; {zeros:,} say `not relevant`.")


def _add_passages(batch: Batch, passages: Iterable[Row], judged: set[str]) -> dict[str, Quote]:
    quotes, unjudged = {}, 0
    for row in passages:
        name, title, text = row.text("id"), row.text("title"), row.text("text")
        unjudged += name not in judged
        if name in judged or unjudged <= MOST_UNJUDGED_PASSAGES:
            whole = f"{title}\n\n{text}".strip()
            document = batch.add_document(f"{name.replace('/', '_')}.txt", whole + "\n")
            quotes[name] = Quote(clean(whole), document, 0, coarse=True)
    if (beyond := unjudged - MOST_UNJUDGED_PASSAGES) > 0:
        batch.notes.append(
            f"Left out {counted(beyond, 'unjudged passage')} past the first {MOST_UNJUDGED_PASSAGES:,}."
        )
    return quotes


def write(gold: ExportSet, path: Path) -> list[str]:
    judged = [one for one in gold.items if one.relevant]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(
            f"{_word(one.item.id)} 0 {_word(name)} 1\n" for one in judged for name in one.relevant
        )
    return [one.item.id for one in judged]


def _word(name: str) -> str:
    """White space parts the columns, so in an id it is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), name)
