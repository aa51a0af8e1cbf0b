"""The built-in system: BM25 over today's chunks, within what the asker may read. It gives no answers."""

from collections.abc import Sequence
from functools import partial

from goldspan.core.chunking.pooling import query_of
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.cache import search_index

NAME = "bm25"


def retrieve(
    project: Project, manifest: Manifest, items: Sequence[Item], depth: int, progress: Progress
) -> dict[str, list[Chunk]]:
    """Finds the best `depth` chunks for each item, by its id."""
    if not items:
        return {}
    index, found = search_index(project, manifest, progress), dict[str, list[Chunk]]()
    for item in items:
        found[item.id] = index.search_among(query_of(item), depth, partial(_is_open, project, item))
        progress("Searching", len(found), len(items))
    return found


def _is_open(project: Project, item: Item, chunk: Chunk) -> bool:
    return project.corpus.may_read(item.asker, chunk.doc_id)
