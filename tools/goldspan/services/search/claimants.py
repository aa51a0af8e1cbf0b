"""The documents that may hold some letters, from cached sketches and without reading the corpus."""

from collections.abc import Sequence
from functools import partial

from goldspan.core.matching.sketches import Pieces, Sketches
from goldspan.core.model.progress import Progress, no_progress
from goldspan.services.repository.project import Project
from goldspan.services.search.array_files import required_arrays
from goldspan.services.search.corpus_words import corpus_words


def claimants(project: Project, pieces: Sequence[bytes], progress: Progress = no_progress) -> list[list[str]]:
    """For each run of letters, the documents that may have it, in order. All that have it are among them."""
    words = corpus_words(project)
    words.build("sketches", Sketches.of, words.shards, partial(progress, "Indexing letters"))
    sought, found = Pieces(pieces), [list[str]() for _ in pieces]
    for shard in words.shards:
        sketches = Sketches(*required_arrays(words.cached(shard, "sketches")))
        documents, numbers = sought.claimed(sketches).nonzero()
        for document, number in zip(documents.tolist(), numbers.tolist(), strict=True):
            found[number].append(shard.doc_ids[document])
    return found
