"""The documents that may hold some letters, from cached sketches and without reading the corpus."""

from collections.abc import Sequence
from pathlib import Path

from goldspan.core.matching.sketches import Pieces, Sketches
from goldspan.core.model.progress import Progress, no_progress
from goldspan.services.processes import in_processes
from goldspan.services.repository.project import Project
from goldspan.services.search.array_files import INDEXING_WORKERS, open_arrays, required_arrays, save_arrays
from goldspan.services.search.corpus_words import corpus_words


def claimants(project: Project, pieces: Sequence[bytes], progress: Progress = no_progress) -> list[list[str]]:
    """For each run of letters, the documents that may have it, in order. All that have it are among them."""
    words = corpus_words(project)
    paths = [(words.cached(shard, "sketches"), shard.doc_ids) for shard in words.shards]
    missing = [(path, doc_ids) for path, doc_ids in paths if open_arrays(path) is None]
    jobs = ((path, list(map(words.readable_text, doc_ids))) for path, doc_ids in missing)
    for done, _ in enumerate(in_processes(_build, jobs, len(missing), INDEXING_WORKERS), 1):
        progress("Indexing letters", done, len(missing))
    sought, found = Pieces(pieces), [list[str]() for _ in pieces]
    for path, doc_ids in paths:
        documents, numbers = sought.claimed(Sketches(*required_arrays(path))).nonzero()
        for document, number in zip(documents.tolist(), numbers.tolist(), strict=True):
            found[number].append(doc_ids[document])
    return found


def _build(job: tuple[Path, list[str | None]]) -> None:
    path, texts = job
    save_arrays(path, Sketches.of(texts))
