"""The built-in system: BM25 over today's chunks, within what the asker may read. It gives no answers."""

import time
from collections.abc import Sequence
from functools import partial

from goldspan.core.chunking.pooling import query_of
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.core.model.run import Reply
from goldspan.features.evaluate.systems import timed
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.index import search_index

NAME = "bm25"


def retrieve(
    project: Project, manifest: Manifest, items: Sequence[Item], depth: int, progress: Progress
) -> dict[str, Reply]:
    """Finds the best `depth` chunks for each item, by its id."""
    if not items:
        return {}
    index, found = search_index(project, manifest, progress), dict[str, Reply]()
    with index.remembering(project):
        for item in items:
            started = time.perf_counter()
            chunks = index.search_among(query_of(item), depth, partial(_is_open, project, item))
            found[item.id] = Reply(id=item.id, **timed([chunk.chunk_id for chunk in chunks], started))
            progress("Searching", len(found), len(items))
    return found


def _is_open(project: Project, item: Item, chunk: Chunk) -> bool:
    return project.corpus.may_read(item.asker, chunk.doc_id)
