"""`show`: one item with its evidence in context, and today's chunks."""

from dataclasses import dataclass

from goldspan.anchoring.context import Surroundings, surroundings
from goldspan.anchoring.page import Page
from goldspan.model.chunk import Place
from goldspan.storage.chunker import live_chunks
from goldspan.storage.project import Project
from goldspan.storage.testsets import load_testset
from goldspan.workflows.resolve import Resolved, attach_chunks, judge_items


@dataclass(frozen=True)
class Shown:
    resolved: Resolved
    around: dict[Place, Surroundings]


def show(project: Project, testset: str, item_id: str) -> Shown:
    entry = load_testset(project, testset).entry(item_id)
    [resolved] = attach_chunks(judge_items(project, [entry]), live_chunks(project))
    pages = {place: Page(place.doc_id, project.corpus.text(place.doc_id)) for place in resolved.chunks}
    return Shown(resolved, {place: surroundings(page, *place[1:]) for place, page in pages.items()})
