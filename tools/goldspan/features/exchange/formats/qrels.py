"""Relevance judgments: TREC's qrels, and what BEIR and MS MARCO share with them."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from goldspan.core.text.messages import counted
from goldspan.features.exchange.formats.incoming import Batch, ImportRequest, LeftOut, Quote, clean, entries
from goldspan.features.exchange.formats.outgoing import ExportSet
from goldspan.services.tables.reader import Row
from goldspan.services.tables.trec import Judgment

CARRIES = ("alternatives",)
MOST_UNJUDGED_PASSAGES = 50_000
"""Each passage becomes a file, and git is slow with millions of them."""


def add_judged(
    batch: Batch,
    request: ImportRequest,
    queries: Iterable[Row],
    judgments: list[Judgment],
    passages: Iterable[Row],
) -> None:
    """Adds the queries and passages of a judged set to the batch.

    Each passage is a document, and the evidence for a query is its relevant passages, whole.
    """
    quotes = _add_passages(batch, passages, {judgment.passage_id for judgment in judgments})
    by_query: dict[str, list[Judgment]] = {}
    for judgment in judgments:
        by_query.setdefault(judgment.query_id, []).append(judgment)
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
    unasked = [one for one in judgments if one.query_id not in asked]
    batch.left_out += [
        LeftOut(one.file, one.line, "judges no query of the set", one.query_id) for one in unasked
    ]
    if judgments:
        zeros = sum(judgment.grade <= 0 for judgment in judgments)
        batch.notes.append(f"Read {counted(len(judgments), 'judgment')}; {zeros:,} say `not relevant`.")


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
    """Writes TREC qrels, with grade 1 for each relevant chunk."""
    judged = [one for one in gold.items if one.relevant]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(
            f"{_word(one.item.id)} 0 {_word(name)} 1\n" for one in judged for name in one.relevant
        )
    return [one.item.id for one in judged]


def _word(name: str) -> str:
    """White space parts the columns, so in an id it is written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), name)
