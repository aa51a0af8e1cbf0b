"""BM25 over chunks, with tantivy. Text is cut into terms by our own normaliser, Han characters in pairs."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import tantivy

from goldspan.core.model.chunk import Chunk
from goldspan.core.text.normalize import terms

_WRITER_BYTES = 200_000_000
_MOST_QUERY_TERMS = 512


def _analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(tantivy.Filter.stemmer("english")).build()


def write_index(folder: Path, chunks: Iterable[tuple[Chunk, str]]) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("terms", tokenizer_name="stems", index_option="freq")
    schema.add_bytes_field("chunk", stored=True, indexed=False)
    index = tantivy.Index(schema.build(), str(folder))
    index.register_tokenizer("stems", _analyzer())
    # One thread keeps the chunks in order, so that ties rank the same on every build.
    writer = index.writer(_WRITER_BYTES, 1)
    for chunk, text in chunks:
        document = tantivy.Document()
        document.add_text("terms", " ".join(terms(f"{chunk.clause}\n{text}")))
        document.add_bytes("chunk", "\0".join(map(str, chunk)).encode())
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


POOL_REACH = 512
"""The `reach` of a search that only proposes passages."""


class SearchIndex:
    def __init__(self, folder: Path) -> None:
        self._index = tantivy.Index.open(str(folder))
        self._searcher = self._index.searcher()

    def search(self, query: str, limit: int) -> list[Chunk]:
        """Best first. The query is only ever words: it has no syntax."""
        stems = _analyzer().analyze(" ".join(terms(query)[:_MOST_QUERY_TERMS]))
        schema = self._index.schema
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(schema, "terms", s, "freq")) for s in stems
        ]
        if not clauses or limit < 1:
            return []
        found = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        return [_chunk(self._searcher.doc(address)["chunk"][0]) for _, address in found]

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


def _chunk(stored: bytes) -> Chunk:
    chunk_id, doc_id, start, end, clause = bytes(stored).decode().split("\0", 4)
    return Chunk(chunk_id, doc_id, int(start), int(end), clause)
