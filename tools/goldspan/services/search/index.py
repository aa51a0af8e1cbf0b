"""The built-in BM25 over the manifest's chunks. It is cached in segments, so an edit costs only its own."""

import math
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_intdigest

from goldspan.core.indexing.bm25 import Contenders, Ranking, Segment
from goldspan.core.indexing.postings import Postings
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.errors import InputError
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.core.text.keywords import ASKING_WORDS
from goldspan.services.engine import engine_version
from goldspan.services.manifest.parquet import ChunkGroup, GroupCuts, Manifest
from goldspan.services.repository.corpus import Corpus, text_digest
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import Project
from goldspan.services.search.array_files import open_arrays, required_arrays, save_arrays

POOL_REACH = 512
"""The `reach` of a search that only proposes passages."""
# Larger segments make a search quicker, and an edit slower. None has much more than twice this.
_USUAL_CHARACTERS = 12_000_000
_QUESTIONS_KEPT = 20_000


class SearchIndex:
    """Searches the chunks of a manifest."""

    def __init__(self, manifest: Manifest, segments: Mapping[int, Segment], format_version: int) -> None:
        # Format 1 counts every word, so that its scores stay what they were.
        self._ranking = Ranking(segments, ASKING_WORDS if format_version > 1 else ())
        self._manifest, self._ranked_by = manifest, (engine_version(), format_version)
        self._contenders: dict[int, Contenders] | None = None

    def search(self, query: str, limit: int) -> list[Chunk]:
        """The chunks that best match the query, best first. The query is only words: it has no syntax."""
        if self._contenders is None:
            rows = self._ranking.best(query, limit)
        else:
            key = xxh3_64_intdigest(ascii((self._ranked_by, query, limit)).encode())
            rows, found = self._ranking.best_again(query, limit, self._contenders.pop(key, None))
            self._contenders |= {key: found} if found else {}
        return list(map(self._manifest.chunk_at, rows))

    @contextmanager
    def remembering(self, project: Project) -> Iterator[None]:
        """Keeps what the searches within came near, for questions that will be asked again after an edit."""
        path, size = project.cache("questions") / "contenders", len(Contenders._fields)
        keys, *arrays = map(np.array, open_arrays(path) or [np.zeros(0)])
        stored = {key: Contenders(*arrays[n * size : (n + 1) * size]) for n, key in enumerate(keys.tolist())}
        self._contenders = stored
        yield
        self._contenders, latest = None, list(stored)[-_QUESTIONS_KEPT:]
        save_arrays(path, [np.array(latest, np.uint64), *(array for key in latest for array in stored[key])])

    def search_among(
        self, query: str, limit: int, allowed: Callable[[Chunk], bool], reach: float = math.inf
    ) -> list[Chunk]:
        """The best allowed hits. While they are too few it looks further, up to `reach` times `limit`."""
        depth = limit
        while True:
            hits = self.search(query, depth)
            chunks = list(filter(allowed, hits))
            if len(chunks) >= limit or len(hits) < depth or depth >= limit * reach:
                return chunks[:limit]
            depth *= 8


def search_index(project: Project, manifest: Manifest, progress: Progress = no_progress) -> SearchIndex:
    """Opens the index of the manifest's chunks, and builds the segments that the cache lacks."""
    cache = project.cache("search")
    runs = {cache / _name(manifest, run): run for run in _runs(manifest.groups)}
    with exclusive(project.cache("locks") / "search"):
        missing = [path for path in runs if open_arrays(path) is None]
        jobs = ((path, list(map(manifest.cuts, runs[path]))) for path in missing)
        done, total = 0, sum(group.chunks for path in missing for group in runs[path])
        for chunks in project.corpus.spread(_build, jobs, len(missing)):
            progress("Indexing chunks", done := done + chunks, total)
        for path in set(cache.iterdir()) - runs.keys():
            with suppress(OSError):  # Windows keeps a file that another command has open.
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        stored = list(map(required_arrays, runs))
    named = zip((int(path.name[:15], 16) for path in runs), stored, strict=True)
    segments = {name: Segment(Postings(*own[:-1]), own[-1]) for name, own in named}
    return SearchIndex(manifest, segments, project.format_version)


def chunk_texts(project: Project, manifest: Manifest) -> Iterator[tuple[Chunk, str]]:
    """Yields every chunk with its text."""
    for chunk in manifest:
        yield chunk, project.corpus.text_at(chunk.place)


def _runs(groups: Sequence[ChunkGroup]) -> Iterator[list[ChunkGroup]]:
    """Ends runs by the hash of a document's name, so that a change elsewhere leaves a run as it is."""
    run, size = list[ChunkGroup](), 0
    for group in groups:
        run.append(group)
        size += group.characters
        chance = xxh3_64_intdigest(group.doc_ids[-1].encode(), seed=1) % _USUAL_CHARACTERS
        if chance < group.characters or size >= 2 * _USUAL_CHARACTERS:
            yield run
            run, size = [], 0
    yield from [run] if run else []


def _name(manifest: Manifest, run: Sequence[ChunkGroup]) -> str:
    return digest_of([engine_version(), [manifest.cuts(group).digest for group in run]])[:24]


def _texts(corpus: Corpus, groups: list[GroupCuts]) -> Iterator[str]:
    for doc_id, digest, chunks in (document for group in groups for document in group.by_document()):
        # An index of today's text must not be cached under the digest of another.
        if text_digest(text := corpus.text(doc_id)) != digest:
            cause, path = "has changed since the manifest was built", corpus.path(doc_id)
            raise InputError.of("stale-manifest", cause, "Run `goldspan repro`.", file=path)
        yield from (f"{clause}\n{text[start:end]}" for start, end, clause in chunks)


def _build(corpus: Corpus, job: tuple[Path, list[GroupCuts]]) -> int:
    path, groups = job
    postings, lengths = Segment.of(_texts(corpus, groups))
    save_arrays(path, [*postings, lengths])
    return len(lengths)
