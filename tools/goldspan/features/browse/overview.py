"""`report --testset`: a testset's items with today's text, its balance, and the text that it leaves out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from goldspan.core.anchoring.page import telling
from goldspan.core.model.chunk import Place
from goldspan.core.model.progress import Progress, no_progress
from goldspan.features.browse.listing import all_items
from goldspan.features.browse.rules.filters import ListedItem
from goldspan.features.browse.rules.sections import asked_sections
from goldspan.features.check import CheckSettings, Coverage, coverage
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project
from goldspan.services.testset.outlet_gate import OutletGate

Hidden = Literal["holdout", "question", "answer"]
"""`answer`: all but the question is confidential. `question`: that is too."""


class TextInContext(NamedTuple):
    """What a reader sees at a place, and around it."""

    title: str
    before: str
    text: str
    after: str


class AskedDocument(NamedTuple):
    """A document that holds evidence of ready items."""

    doc_id: str
    items: int
    sections: int
    unasked: Sequence[str]
    """The headings of the sections with no evidence. Each is blank where the document is confidential."""


@dataclass(frozen=True)
class TestsetOverview:
    """All that the page of a testset shows."""

    name: str
    items: list[ListedItem]
    hidden: dict[str, Hidden]
    """By id, the items whose text is left out."""
    texts: dict[Place, TextInContext]
    """Only those that may be shown."""
    coverage: Coverage
    documents: list[AskedDocument]
    shows_holdout: bool
    shows_confidential: bool


def testset_overview(
    project: Project,
    testset: str,
    *,
    holdout: bool = False,
    confidential: bool = False,
    progress: Progress = no_progress,
) -> TestsetOverview:
    """Gathers the page of a testset. It has the holdout's text and confidential text only if asked."""
    gate = None if confidential else OutletGate.open(project)
    items, corpus = all_items(project, testset, progress), project.corpus
    hidden = {one.item.id: why for one in items if (why := _hidden(one, gate, holdout))}
    shown: defaultdict[str, set[Place]] = defaultdict(set)
    asked: defaultdict[str, dict[str, list[Place]]] = defaultdict(dict)
    for one in items:
        for place in () if one.item.id in hidden else _places(one):
            shown[place.doc_id].add(place)
        for anchor in (a for entry in one.judged.anchors for a in entry if one.item.status == "ready"):
            if anchor.place and (anchor.holds or anchor.place.doc_id == anchor.span.doc_id):
                asked[anchor.place.doc_id].setdefault(one.item.id, []).append(anchor.place)
    texts: dict[Place, TextInContext] = {}
    documents = []
    # One document at a time, since the corpus keeps only a few in memory.
    for done, doc_id in enumerate(doc_ids := sorted({*shown, *asked}), 1):
        allowed = gate is None or gate.allows_document(doc_id)
        texts |= {place: _in_context(corpus, place) for place in shown[doc_id] if allowed}
        if doc_id in asked:
            documents.append(_asked_document(corpus, doc_id, list(asked[doc_id].values()), allowed))
        progress("Reading documents", done, len(doc_ids))
    targets = project.settings(CheckSettings).coverage
    balance = coverage((one.item for one in items), corpus.in_force, targets, asked.keys())
    return TestsetOverview(testset, items, hidden, texts, balance, documents, holdout, confidential)


def _hidden(one: ListedItem, gate: OutletGate | None, holdout: bool) -> Hidden | None:
    if one.judged.entry.split == "holdout" and not holdout:
        return "holdout"
    if gate is None or gate.allows_item(one.judged):
        return None
    return "answer" if gate.allows_text(one.item.question) else "question"


def _places(one: ListedItem) -> list[Place]:
    evidence = [anchor.place for entry in one.judged.anchors for anchor in entry if anchor.place]
    return [*evidence, *(new.place for new in one.judged.new_text)]


def _in_context(corpus: Corpus, place: Place) -> TextInContext:
    page = corpus.page(place.doc_id, corpus.reading)
    around, (start, end) = page.around(place), page.inward(place.start_char, place.end_char)
    title = " › ".join([place.doc_id, *around.headings, *telling(around.labels)])
    return TextInContext(title, around.before, page.text[start:end] or page.text_at(place), around.after)


def _asked_document(corpus: Corpus, doc_id: str, places: list[list[Place]], allowed: bool) -> AskedDocument:
    sections = asked_sections(corpus.document(doc_id), (place for own in places for place in own))
    unasked = [(" › ".join(headings) or "The opening") * allowed for headings, asked in sections if not asked]
    return AskedDocument(doc_id, len(places), len(sections), unasked)
