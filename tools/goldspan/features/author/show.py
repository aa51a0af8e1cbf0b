"""`show`: one item with its evidence in context, and today's chunks."""

from dataclasses import dataclass

from goldspan.core.anchoring.page import Surroundings
from goldspan.core.model.chunk import Place
from goldspan.services.manifest.chunker import live_chunks
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset
from goldspan.services.testset.resolve import Resolved, attach_chunks, judge_items


@dataclass(frozen=True)
class ItemInContext:
    """An item with its chunks, and the text around each span."""

    resolved: Resolved
    around: dict[Place, Surroundings]


def show(project: Project, testset: str, item_id: str) -> ItemInContext:
    """Looks up an item, and places its evidence in today's corpus."""
    entry = load_testset(project, testset).entry(item_id)
    [resolved] = attach_chunks(judge_items(project, [entry]), live_chunks(project))
    corpus = project.corpus
    around = {place: corpus.page(place.doc_id, corpus.reading).around(place) for place in resolved.chunks}
    return ItemInContext(resolved, around)
