"""The text that a result's spans point to, as far as a page may show it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from goldspan.core.model.chunk import Place
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.evaluate.rules.result import Result, Withheld
from goldspan.features.evaluate.withheld import withheld_items
from goldspan.services.pages.items import CONFIDENTIAL
from goldspan.services.repository.corpus import text_digest
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import load_testset, testset_names
from goldspan.services.testset.outlet_gate import OutletGate

_ELSEWHERE = "Its text is shown on a page that is made in the repository."
_CHANGED = "The document has changed since this was scored."


class DocumentText(NamedTuple):
    """A document as it was scored, or why it is not shown."""

    text: str = ""
    absent: str = ""
    restricted: bool = False
    """Whether it is kept from items that expect a refusal."""


@dataclass(frozen=True)
class ResultTexts:
    """A result, with what may be shown of its items and documents."""

    result: Result
    withheld: dict[str, Withheld]
    documents: dict[str, DocumentText]

    def document(self, place: Place, refuse: bool) -> DocumentText:
        """Gives the document of a passage. `refuse` says that its item expects a refusal."""
        found = self.documents[place.doc_id]
        return DocumentText(absent="Its text is restricted.") if refuse and found.restricted else found


def result_texts(
    project: Project | None, result: Result, confidential: bool = False, progress: Progress = no_progress
) -> ResultTexts:
    """Reads the documents that a result names. Confidential text is among them only if asked.

    What was confidential at the time of scoring stays withheld, wherever the result is taken.
    """
    if project is None or result.split is None:
        elsewhere = defaultdict[str, DocumentText](lambda: DocumentText(absent=_ELSEWHERE))
        return ResultTexts(result, {} if confidential else _as_scored(result), elsewhere)
    gate = None if confidential else OutletGate.open(project)
    documents = defaultdict[str, DocumentText](lambda: DocumentText(absent=_CHANGED))
    for done, (doc_id, digest) in enumerate(result.documents.items(), 1):
        if gate and not gate.allows_document(doc_id):
            documents[doc_id] = DocumentText(absent=CONFIDENTIAL)
        elif doc_id in project.corpus and text_digest(text := project.corpus.text(doc_id)).startswith(digest):
            restricted = bool(gate and not gate.allows_passage(doc_id, refuse=True))
            documents[doc_id] = DocumentText(text, restricted=restricted)
        progress("Reading documents", done, len(result.documents))
    if gate is None:
        return ResultTexts(result, {}, documents)
    entries = load_testset(project, result.testset) if result.testset in testset_names(project) else ()
    today = withheld_items(gate, result, {entry.item.id: entry.item for entry in entries})
    questions = {item_id: what for item_id, what in today.items() if what == "question"}
    return ResultTexts(result, today | (result.withheld or {}) | questions, documents)


def _as_scored(result: Result) -> dict[str, Withheld]:
    """A result of the first release does not say what is confidential, so any answer may be."""
    if result.withheld is not None or result.split is None:
        return result.withheld or {}
    return dict.fromkeys([*(item.id for item in result.items), *(one.id for one in result.stale)], "answer")
