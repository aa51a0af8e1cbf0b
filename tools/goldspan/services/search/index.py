"""BM25 over chunks, with tantivy. Text is cut into terms by our own normaliser, Han characters in pairs."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import tantivy

from goldspan.core.model.chunk import Chunk
from goldspan.core.text.keywords import stemmer
from goldspan.core.text.normalize import terms

_WRITER_BYTES = 200_000_000
_MOST_QUERY_TERMS = 512


def write_index(folder: Path, chunks: Iterable[tuple[Chunk, str]]) -> None:
    """Builds an index of these chunks, each given with its text, in an existing folder."""
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("terms", tokenizer_name="stems", index_option="freq")
    schema.add_bytes_field("chunk", stored=True, indexed=False)
    index = tantivy.Index(schema.build(), str(folder))
    index.register_tokenizer("stems", stemmer())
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
    """Searches an index that `write_index` built."""

    def __init__(self, folder: Path) -> None:
        self._index = tantivy.Index.open(str(folder))
        self._searcher = self._index.searcher()

    def search(self, query: str, limit: int) -> list[Chunk]:
        """The chunks that best match the query, best first. The query is only words: it has no syntax."""
        stems = stemmer().analyze(" ".join(terms(query)[:_MOST_QUERY_TERMS]))
        matches = [tantivy.Query.term_query(self._index.schema, "terms", stem, "freq") for stem in stems]
        if not matches or limit < 1:
            return []
        any_term = tantivy.Query.boolean_query([(tantivy.Occur.Should, match) for match in matches])
        found = self._searcher.search(any_term, limit, count=False).hits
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
