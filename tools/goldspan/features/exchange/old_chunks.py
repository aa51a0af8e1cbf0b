"""The chunk ids of an existing testset as quotes, through the chunks that they were made against."""

from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from goldspan.core.chunking.external import place_chunks
from goldspan.core.matching.letters import AS_WRITTEN
from goldspan.core.matching.search import searchable
from goldspan.core.model.errors import InputError
from goldspan.features.exchange.formats.incoming import Quote
from goldspan.services.manifest.build import current_manifest
from goldspan.services.manifest.chunk_dumps import DumpedChunk, by_document, read_dump
from goldspan.services.manifest.own_chunks import document_finder
from goldspan.services.manifest.parquet import CHUNKS
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project


def chunk_quotes(
    project: Project, ids: Collection[str], dump: Path | None, encoding: str
) -> dict[str, Quote]:
    """A coarse quote for every id. Without `dump`, the ids are today's."""
    if dump is None:
        found = dict(_of_today(project, ids))
        fault = "is no chunk of today's; give the old ones with --chunks"
    else:
        chunks = list(read_dump(dump / CHUNKS if dump.is_dir() else dump, encoding))
        found, fault = _of_dump(project.corpus, ids, chunks), f"is not in {dump.name}"
    return {name: found.get(name) or Quote(f"chunk {name}", fault=fault) for name in ids}


def _of_today(project: Project, ids: Collection[str]) -> Iterator[tuple[str, Quote]]:
    chunks = current_manifest(project).lookup(ids)
    for name, chunk in sorted(chunks.items(), key=lambda pair: pair[1].place):
        yield name, _quote(project.corpus, *chunk.place)


def _of_dump(corpus: Corpus, ids: Collection[str], chunks: list[DumpedChunk]) -> dict[str, Quote]:
    find = document_finder(corpus)
    document_of = cache(lambda names: next(filter(None, map(find, names)), ""))
    wanted = [chunk for chunk in chunks if chunk.chunk_id in ids or chunk.chunk_uuid in ids]
    wanted.sort(key=lambda chunk: document_of(chunk.names))
    quotes = {chunk.chunk_id: _as_recorded(corpus, chunk, document_of(chunk.names)) for chunk in wanted}
    # A chunk's neighbours tell which of its repeats it is.
    cited = {document_of(chunk.names) for chunk in wanted} - {""}
    with_text = (chunk for chunk in chunks if chunk.text is not None and document_of(chunk.names) in cited)
    for doc_id, own in by_document(with_text, document_of).items():
        for placed, place in zip(
            own, place_chunks(corpus.text(doc_id), own, searchable(corpus, doc_id)), strict=True
        ):
            if place and place.share == 1 and placed.chunk_id in quotes:
                quotes[placed.chunk_id] = _quote(corpus, doc_id, place.start, place.end)
    return quotes | {chunk.chunk_uuid: quotes[chunk.chunk_id] for chunk in wanted}


def _as_recorded(corpus: Corpus, chunk: DumpedChunk, doc_id: str) -> Quote:
    """By its text, or else by its offsets, as far as its preview bears them out."""
    if chunk.text is not None:
        return Quote(chunk.text, doc_id, coarse=True)
    if chunk.start is None or chunk.end is None:
        remedy = "Give each old chunk its `text`, or its document with `start_char` and `end_char`."
        raise InputError.of("no-column", "the chunk has no text", remedy, file=chunk.file, line=chunk.line)
    label = f"chunk {chunk.chunk_id}" + (f": {chunk.preview}" if chunk.preview else "")
    if not doc_id:
        return Quote(label, fault=f"the corpus has no one document named {' or '.join(chunk.names)}")
    quote = _quote(corpus, doc_id, chunk.start, chunk.end)
    preview = AS_WRITTEN.letters(chunk.preview).rstrip(".…")
    if len(quote.text) != chunk.end - chunk.start or not AS_WRITTEN.letters(quote.text).startswith(preview):
        return Quote(label, fault=f"{doc_id} has changed since the manifest was made")
    return quote


def _quote(corpus: Corpus, doc_id: str, start: int, end: int) -> Quote:
    return Quote(corpus.text(doc_id)[start:end], doc_id, start, coarse=True)
