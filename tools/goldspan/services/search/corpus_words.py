"""The corpus as an index of words, cached in shards so that an edit costs only its own shard."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Asker
from goldspan.core.model.record import digest_of
from goldspan.core.new_text.editions import Source
from goldspan.core.new_text.postings import WordIndex
from goldspan.core.new_text.prose import Prose
from goldspan.services.engine import engine_version
from goldspan.services.repository.corpus import read_bytes
from goldspan.services.repository.files import replacing
from goldspan.services.repository.project import Project

# A shard ends after a document whose name hashes to a multiple of this, or once it is this large.
_DOCUMENTS = 64
_MOST_BYTES = 8_000_000
_PROSE_IN_MEMORY = 128
# Shards of other revisions are kept for `check --base` and for changing branch, but not without end.
_SPARE_FILES = 200


class WordShard(NamedTuple):
    """A run of documents, with a digest of their names and contents."""

    key: str
    doc_ids: list[str]


class CorpusWords:
    """One revision's documents, as they are searched for new text."""

    def __init__(self, project: Project) -> None:
        self._project, self.corpus = project, project.corpus
        self.prose = lru_cache(_PROSE_IN_MEMORY)(self._prose)
        self._barred = lru_cache(None)(self._barred_to)
        self._digest = lru_cache(None)(self._digest_without)

    def _prose(self, doc_id: str) -> Prose:
        try:
            return Prose(self.corpus.text(doc_id))
        except InputError:  # The manifest stage is what reports a document that cannot be read.
            return Prose("")

    def source(self, doc_id: str) -> Source:
        """Returns a document's name and title."""
        return Source(doc_id, self.prose(doc_id).title)

    def barred(self, asker: Asker | None) -> frozenset[str]:
        """The documents that an asker may not read."""
        return self._barred(asker.scopes if asker else ())

    def _barred_to(self, scopes: tuple[str, ...]) -> frozenset[str]:
        asker = Asker(scopes=scopes)
        return frozenset(doc_id for doc_id in self.corpus.doc_ids if not self.corpus.may_read(asker, doc_id))

    def digest(self, asker: Asker | None) -> str:
        """Digests the contents of the documents that an asker may read, whatever their paths."""
        return self._digest(self.barred(asker))

    def _digest_without(self, barred: frozenset[str]) -> str:
        return digest_of(sorted(one for doc_id, (one, _) in self._contents.items() if doc_id not in barred))[
            :12
        ]

    @cached_property
    def _contents(self) -> dict[str, tuple[str, int]]:
        found = {}
        for doc_id in self.corpus.doc_ids:
            data = read_bytes(self._project.files, self.corpus.path(doc_id))
            lines = data.replace(b"\r\n", b"\n") if b"\r" in data else data
            found[doc_id] = xxh3_64_hexdigest(lines) + (self.corpus.encoding(doc_id) or ""), len(data)
        return found

    @cached_property
    def shards(self) -> list[WordShard]:
        """The documents in runs, of which adding or removing one leaves the others as they are."""
        shards = [self._shard(doc_ids) for doc_ids in self._runs()]
        keys = {shard.key for shard in shards}
        with suppress(OSError):  # Another command may be pruning too.
            unused = [path for path in self._folder.iterdir() if path.name.partition(".")[0] not in keys]
            for path in sorted(unused, key=lambda path: -path.stat().st_mtime)[_SPARE_FILES:]:
                path.unlink()
        return shards

    def _runs(self) -> Iterator[list[str]]:
        run, size = list[str](), 0
        for doc_id, (_, length) in self._contents.items():
            run.append(doc_id)
            size += length
            if size >= _MOST_BYTES or xxh3_64_intdigest(doc_id.encode()) % _DOCUMENTS == 0:
                yield run
                run, size = [], 0
        yield from [run] if run else []

    def _shard(self, doc_ids: list[str]) -> WordShard:
        readers = self.corpus.readers
        documents = [(doc_id, self._contents[doc_id][0], readers.version(doc_id)) for doc_id in doc_ids]
        return WordShard(digest_of([engine_version(), readers.format_version, documents])[:24], doc_ids)

    @cached_property
    def _folder(self) -> Path:
        return self._project.cache("new-text")

    def cached(self, shard: WordShard, suffix: str) -> Path:
        """Returns the path for something that depends on nothing of the corpus but this shard."""
        return self._folder / f"{shard.key}.{suffix}"

    def index(self, shard: WordShard) -> WordIndex:
        """Loads a shard's index, or builds it."""
        if (path := self.cached(shard, "npz")).exists():
            with np.load(path) as arrays:
                return WordIndex.from_arrays(arrays)
        index = WordIndex.of(map(self.prose, shard.doc_ids))
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.savez(file, allow_pickle=False, **index.arrays())
        return index


@lru_cache(2)
def corpus_words(project: Project) -> CorpusWords:
    """Opens a project's documents for searching. Like its corpus, the result does not see later edits."""
    return CorpusWords(project)
