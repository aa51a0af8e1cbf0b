"""The corpus as an index of words, cached in shards so that an edit costs only its own shard."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from xxhash import xxh3_64_intdigest

from goldspan.core.indexing.arrays import Numbers
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Asker
from goldspan.core.model.progress import Progress
from goldspan.core.model.record import digest_of
from goldspan.core.new_text.editions import Source
from goldspan.core.new_text.prose import Prose
from goldspan.core.new_text.word_index import WordIndex
from goldspan.services.engine import engine_version
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.document_facts import of_each_document
from goldspan.services.repository.project import Project
from goldspan.services.search.array_files import open_arrays, required_arrays, save_arrays

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")

# A shard ends after a document whose name hashes to a multiple of this, or once it is this large.
_DOCUMENTS = 64
_MOST_BYTES = 8_000_000
_PROSE_IN_MEMORY = 128
# Shards of other revisions are kept for `check --base` and for changing branch, but not without end.
_SPARE_FILES = 300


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

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets another process open the same documents."""
        return CorpusWords, (self._project,)

    def _prose(self, doc_id: str) -> Prose:
        return Prose(self.readable_text(doc_id) or "")

    def readable_text(self, doc_id: str) -> str | None:
        """Returns a document's text, or None if it cannot be read. The manifest stage reports that."""
        try:
            return self.corpus.text(doc_id)
        except InputError:
            return None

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
        return of_each_document(self._project, "contents", Corpus.content)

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
        """Opens a shard's index, once `build_indexes` has seen to it."""
        return WordIndex.from_arrays(required_arrays(self.cached(shard, "words")))

    def build_indexes(self, shards: Sequence[WordShard], progress: Progress) -> None:
        """Builds those of the shards' indexes that the cache lacks."""
        self.build("words", _index_arrays, shards, partial(progress, "Indexing words"))

    def build(
        self,
        suffix: str,
        make: Callable[[list[str | None]], Sequence[Numbers]],
        shards: Sequence[WordShard],
        report: Callable[[int, int], None],
    ) -> None:
        """Caches the arrays that `make` gives for a shard's texts, for each shard that lacks them."""
        missing = [shard for shard in shards if open_arrays(self.cached(shard, suffix)) is None]
        for done, _ in enumerate(self.scan(partial(_build, make), missing, repeat(suffix)), 1):
            report(done, len(missing))

    def scan(
        self,
        work: Callable[["CorpusWords", WordShard, _Job], _Result],
        shards: Sequence[WordShard],
        jobs: Iterable[_Job],
    ) -> Iterator[_Result]:
        """Yields what `work` gives for each shard and its job, using several cores."""
        return self.corpus.spread(
            partial(_on_shard, work, self), zip(shards, jobs, strict=False), len(shards)
        )


def _index_arrays(texts: list[str | None]) -> list[Numbers]:
    return WordIndex.of(Prose(text or "") for text in texts).arrays()


def _build(
    make: Callable[[list[str | None]], Sequence[Numbers]], words: CorpusWords, shard: WordShard, suffix: str
) -> None:
    save_arrays(words.cached(shard, suffix), make(list(map(words.readable_text, shard.doc_ids))))


def _on_shard(
    work: Callable[[CorpusWords, WordShard, _Job], _Result],
    words: CorpusWords,
    _: Corpus,
    job: tuple[WordShard, _Job],
) -> _Result:
    return work(words, *job)


@lru_cache(2)
def corpus_words(project: Project) -> CorpusWords:
    """Opens a project's documents for searching. Like its corpus, the result does not see later edits."""
    return CorpusWords(project)
