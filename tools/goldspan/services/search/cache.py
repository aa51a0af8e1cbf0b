"""The built-in BM25 index, cached by the manifest's digest."""

import shutil
from collections.abc import Iterator

from goldspan.core.model.chunk import Chunk
from goldspan.core.model.progress import Progress, no_progress
from goldspan.services.engine import engine_version
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.journal import exclusive
from goldspan.services.repository.project import Project
from goldspan.services.search.index import SearchIndex, write_index


def search_index(project: Project, manifest: Manifest, progress: Progress = no_progress) -> SearchIndex:
    """Opens the index of the manifest's chunks, building it if the cache lacks it."""
    cache = project.cache("search")
    folder = cache / f"{manifest.digest[:24]}-{engine_version()}"
    with exclusive(project.cache("locks") / "search"):
        if not folder.exists():
            shutil.rmtree(cache)
            (building := cache / "building").mkdir(parents=True)
            try:
                write_index(building, chunk_texts(project, manifest, progress, "Indexing chunks"))
            except ValueError as error:  # What tantivy raises for a full disk too.
                raise OSError(None, f"cannot write the search index: {error}", str(cache)) from None
            building.rename(folder)
        return SearchIndex(folder)


def chunk_texts(
    project: Project, manifest: Manifest, progress: Progress = no_progress, label: str = "Reading chunks"
) -> Iterator[tuple[Chunk, str]]:
    """Every chunk with its text."""
    total = len(manifest)
    for done, chunk in enumerate(manifest, 1):
        if done % 1000 == 0 or done == total:
            progress(label, done, total)
        yield chunk, project.corpus.text(chunk.doc_id)[chunk.start_char : chunk.end_char]
