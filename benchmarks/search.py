"""The built-in search beside bm25s: indexing, querying and recall, on the same chunks and questions.

    python benchmarks/search.py DATA [--size 0.02] [--numba]

DATA is the folder of public data. Size 1 is about a million chunks, for which bm25s needs several GB.
"""

import argparse
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bm25s
import Stemmer
from real_workload import ITEMS, make_real_repository

from goldspan.core.chunking.pooling import query_of
from goldspan.core.model.chunk import Chunk, Place
from goldspan.core.model.item import Item
from goldspan.core.text.normalize import has_han
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.index import chunk_texts, search_index
from goldspan.services.testset.files import load_testset

DEPTH = 10
_HAN_RUN = re.compile("[\u4e00-\u9fff]{2,}")
Search = Callable[[list[str]], list[list[Chunk]]]


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    """Returns a job's result, and the processor seconds that it and its workers took."""
    before = sum(os.times()[:4])
    return job(), sum(os.times()[:4]) - before


def goldspan_search(project: Project, *, cold: bool = True) -> Callable[[], Search]:
    """Prepares a build that reads the documents and writes the index to disk."""
    manifest = current_manifest(project)

    def build() -> Search:
        if cold:
            shutil.rmtree(project.cache("search"))
        index = search_index(project, manifest)
        return lambda queries: [index.search(query, DEPTH) for query in queries]

    return build


def bm25s_search(chunks: list[tuple[Chunk, str]], backend: str, *, pairs: bool) -> Search:
    """Indexes texts that are in memory already, with the stemmer and stop list that bm25s advises."""
    stemmer = Stemmer.Stemmer("english")

    def tokens(texts: list[str]) -> Any:
        spaced = (
            [text if text.isascii() else _HAN_RUN.sub(_in_pairs, text) for text in texts] if pairs else texts
        )
        return bm25s.tokenize(spaced, stopwords="en", stemmer=stemmer, show_progress=False)

    def search(queries: list[str]) -> list[list[Chunk]]:
        rows, _ = index.retrieve(tokens(queries), k=DEPTH, show_progress=False, backend_selection=backend)
        return [[chunks[row][0] for row in own] for own in rows.tolist()]

    index = bm25s.BM25(backend=backend)
    index.index(tokens([f"{chunk.clause}\n{text}" for chunk, text in chunks]), show_progress=False)
    return search


def _in_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(map(str.__add__, run[0], run[0][1:]))} "


def recalls(items: list[Item], found: list[list[Chunk]]) -> Iterator[str]:
    """For English and for Chinese, the share of answerable questions that have evidence among their hits."""
    for chinese in (False, True):
        hits = [
            any(
                chunk.place.overlap(Place(s.doc_id, s.start_char, s.end_char))
                for chunk in own
                for s in item.spans()
            )
            for item, own in zip(items, found, strict=True)
            if item.evidence and has_han(item.question) == chinese
        ]
        yield f"{sum(hits) / len(hits):.1%}"


def main() -> None:
    """Prints a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=float, default=0.1, help="the share of a million chunks")
    parser.add_argument("--numba", action="store_true", help="also try the compiled backend of bm25s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        make_real_repository(root := Path(scratch), options.data, options.size, ITEMS)
        project = Project.open(root)
        items = [entry.item for entry in load_testset(project)]
        queries, chunks = list(map(query_of, items)), list(chunk_texts(project, current_manifest(project)))
        peer = partial(bm25s_search, chunks)
        builds = {
            "goldspan": goldspan_search(project),
            "bm25s": partial(peer, "numpy", pairs=False),
            "bm25s, given pairs of Han characters": partial(peer, "numpy", pairs=True),
        }
        builds |= {"the same, with Numba": partial(peer, "numba", pairs=True)} if options.numba else {}
        print(f"{len(chunks):,} chunks, {len(queries):,} questions, bm25s {bm25s.__version__}\n")
        print(f"| search | indexing | querying | recall, English | recall, Chinese |\n{'|---' * 5}|")
        for name, build in builds.items():
            search, indexing = timed(build)
            search(queries[:2])  # Numba compiles on the first call.
            found, querying = timed(partial(search, queries))
            print(f"| {name} | {indexing:.2f} | {querying:.2f} | {' | '.join(recalls(items, found))} |")
        with (root / "corpus/000/00001.md").open("a", encoding="utf-8") as document:
            document.write("\nOne more sentence.\n")
        print(f"\ngoldspan after one edit: {timed(goldspan_search(Project.open(root), cold=False))[1]:.2f}")


if __name__ == "__main__":
    main()
