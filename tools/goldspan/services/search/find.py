"""`find`: passages to quote."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from goldspan.core.chunking.strategies import heading_paths
from goldspan.core.matching.search import find_quotes
from goldspan.core.matching.sieve import likely_holders
from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import warn_user
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.text.messages import first_few
from goldspan.core.text.normalize import terms
from goldspan.core.text.sentences import sentence_spans
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.claimants import claimants
from goldspan.services.search.index import search_index

_SENTENCE_REACH = 400
# Common words stand in most documents, and the first of those are enough.
_DOCUMENTS_AT_ONCE = 100


@dataclass(frozen=True)
class FoundPassage:
    """A passage that `find` shows, with its place in the document."""

    doc_id: str
    start_char: int
    end_char: int
    line: int
    headings: str
    text: str
    exact: bool
    """Whether it holds the very words that were asked for."""


def find(
    project: Project, words: str, limit: int = 5, progress: Progress = no_progress
) -> list[FoundPassage]:
    """The sentences that hold the words as they stand, and then the best sentence of each BM25 hit."""
    likely = likely_holders([words], partial(claimants, project, progress=progress))
    places: dict[Place, bool] = {}
    for start in takewhile(lambda _: len(places) < limit, range(0, len(likely), _DOCUMENTS_AT_ONCE)):
        [match] = find_quotes([words], project.corpus, likely[start : start + _DOCUMENTS_AT_ONCE])
        for place in takewhile(lambda _: len(places) < limit, match.places):
            places[_sentences_around(project, place)] = True
    if len(places) < limit:
        index = search_index(project, current_manifest(project, progress), progress)
        for chunk in index.search(words, limit):
            places.setdefault(_best_sentence(project, chunk.place, set(terms(words))), False)
    if skipped := sorted(project.corpus.skipped):
        cause = f"did not search what cannot be read: {first_few(skipped)}"
        warn_user("document-unread", cause, "`goldspan repro` says what is wrong with each.")
    return [_passage(project, place, exact) for place, exact in list(places.items())[:limit]]


def _sentences_around(project: Project, place: Place) -> Place:
    doc_id, start, end = place
    near = sentence_spans(project.corpus.text(doc_id), max(0, start - _SENTENCE_REACH), end + _SENTENCE_REACH)
    touched = [span for span in near if span[0] < end and span[1] > start]
    return Place(doc_id, touched[0][0], touched[-1][1])


def _best_sentence(project: Project, chunk: Place, wanted: set[str]) -> Place:
    text = project.corpus.text(chunk.doc_id)

    def merit(span: tuple[int, int]) -> tuple[bool, int]:
        return text[span[0]] != "#", sum(map(len, wanted.intersection(terms(text[span[0] : span[1]]))))

    return Place(chunk.doc_id, *max(sentence_spans(text, chunk.start_char, chunk.end_char), key=merit))


def _passage(project: Project, place: Place, exact: bool) -> FoundPassage:
    text, (_, start, end) = project.corpus.text(place.doc_id), place
    return FoundPassage(
        *place, text.count("\n", 0, start) + 1, heading_paths(text, [start])[0], text[start:end], exact
    )
