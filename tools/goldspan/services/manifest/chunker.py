"""A repository's chunking, ready to apply to one document at a time, in any process."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from goldspan.core.chunking.external import OwnChunk, cuts_from_own_chunks
from goldspan.core.chunking.ids import id_stems
from goldspan.core.chunking.settings import ChunkingSettings
from goldspan.core.chunking.strategies import Cuts, cut_document
from goldspan.core.documents.model import Document
from goldspan.core.matching.searchable import Searchable
from goldspan.core.model.chunk import Chunk, DocumentChunks
from goldspan.core.model.record import digest_of
from goldspan.services.manifest.own_chunks import OwnChunks, own_chunks
from goldspan.services.manifest.tokenizer import tokenize_with, tokenizer_definition
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project

ChunksOf = Callable[[str], DocumentChunks]


class ChunkSource(NamedTuple):
    """A document to be chunked, with all that its chunks depend on besides its content."""

    doc_id: str
    path: str
    stem: str
    encoding: str | None
    own_chunks: tuple[OwnChunk, ...] = ()


@dataclass(frozen=True)
class Chunker:
    """The chunking settings, with the definition of their tokenizer."""

    settings: ChunkingSettings
    tokenizer: str | None

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the settings and the tokenizer, for the keys of caches."""
        return digest_of([self.settings.model_dump(), self.tokenizer])

    def cut(
        self, source: ChunkSource, text: str, read: Callable[[], Document] | None
    ) -> tuple[Cuts, dict[str, float]]:
        """Cuts one document. Also returns the share placed of each own chunk that is not placed whole.

        `read` gives the document's blocks. Format 1 has none, so that its chunks stay as they are.
        """
        if self.settings.strategy == "external":
            document = Searchable(source.doc_id, text, read) if read else None
            return cuts_from_own_chunks(text, source.own_chunks, document)
        tokenize = tokenize_with(self.tokenizer) if self.tokenizer else None
        return cut_document(source.doc_id, source.stem, text, self.settings, tokenize), {}

    def cut_from(self, corpus: Corpus, source: ChunkSource) -> Cuts:
        """Reads one document of a corpus, and cuts it."""
        read = partial(corpus.document, source.doc_id) if corpus.reading else None
        return self.cut(source, corpus.text(source.doc_id), read)[0]


def prepare_chunking(
    project: Project, own: OwnChunks | None = None
) -> tuple[Chunker, dict[str, ChunkSource]]:
    """Returns the repository's chunker, and the `ChunkSource` of each document by its doc_id."""
    by_document = (own or own_chunks(project)).by_document
    settings, corpus = project.settings(ChunkingSettings), project.corpus
    tokenizer = tokenizer_definition(settings.tokenizer, project.root) if settings.tokenizer else None
    sources = {
        doc_id: ChunkSource(
            doc_id, corpus.path(doc_id), stem, corpus.encoding(doc_id), by_document.get(doc_id, ())
        )
        for doc_id, stem in id_stems(corpus.doc_ids).items()
    }
    return Chunker(settings, tokenizer), sources


def live_chunks(project: Project) -> ChunksOf:
    """Makes a function that cuts one document on demand. It needs no manifest, and works at any revision."""
    chunker, sources = prepare_chunking(project)

    def chunks_of(doc_id: str) -> DocumentChunks:
        cuts = chunker.cut_from(project.corpus, sources[doc_id])
        ids, starts, ends, clauses, _ = cuts
        return DocumentChunks(starts, ends, lambda n: Chunk(ids[n], doc_id, starts[n], ends[n], clauses[n]))

    return chunks_of
