"""Proposing as alternatives the passages that a system ranked high and that state an item's answer.

A proposal is a row of `candidates.jsonl`. It changes no item and no score until a person confirms it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from goldspan.core.anchoring.pinning import pin_spans
from goldspan.core.model.candidates import Candidate, Prelabel
from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span, quote_digest
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.verdict import Judged
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.features.review.rules.missed import AnswerPart, answer_parts
from goldspan.features.review.testset_review import TestsetReview, open_reviews
from goldspan.services.repository.project import Project
from goldspan.services.search.corpus_words import corpus_words
from goldspan.services.testset.edit import editing

_MOST_FOR_AN_ITEM = 3


@dataclass
class ProposedAlternatives:
    """The passages that now wait for a person, by item."""

    system: str
    passages: dict[str, list[Span]] = field(default_factory=dict)
    waiting: list[str] = field(default_factory=list)
    """The items that were left out, since they are in the queue already."""


def propose_alternatives(
    project: Project,
    testset: str,
    system: str,
    retrieved: Mapping[str, Sequence[Place]],
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
) -> ProposedAlternatives:
    """Queues the sentences of these passages that could stand in for evidence. They are best first, by id."""
    result = ProposedAlternatives(system)
    with editing(project) as edit:
        [review] = open_reviews(project, testset, progress)
        ids = [item_id for item_id in retrieved if item_id in review.testset.entries]
        queued = {case.item_id for case in review.cases(dict.fromkeys(ids))}
        found: list[tuple[Judged, int, Span]] = []
        for judged in review.judged(ids):
            item = judged.entry.item
            if item.id in queued:
                result.waiting.append(item.id)
            elif item.expected_behavior == "answer":
                missed = islice(_missed(review, judged, retrieved[item.id]), _MOST_FOR_AN_ITEM)
                found += ((judged, entry, span) for entry, span in missed)
        candidates: dict[str, list[Candidate]] = {}
        pinned = pin_spans([span for _, _, span in found], review.project.corpus, progress) if found else []
        for (judged, entry, _), span in zip(found, pinned, strict=True):
            if isinstance(span, Span):
                item, span = judged.entry.item, span.model_copy(update={"proposed_by": (system,)})
                candidate = Candidate(span=span, alternative_to=quote_digest(item.evidence[entry].quote))
                candidates.setdefault(item.id, []).append(candidate)
        for item_id, own in candidates.items():
            review.prelabels[item_id] = Prelabel(item_id=item_id, reason="missed", candidates=tuple(own))
            result.passages[item_id] = [one.span.model_copy(update={"context": None}) for one in own]
        if not dry_run:
            review.save(edit)
    return result


def _missed(review: TestsetReview, judged: Judged, places: Sequence[Place]) -> Iterator[tuple[int, Span]]:
    """Yields the sentences that are not evidence yet, and that nobody has been asked about."""
    item, corpus = judged.entry.item, review.project.corpus
    taken = [anchor.place for anchors in judged.anchors for anchor in anchors if anchor.place]
    rows = (row.prelabel for row in review.ledger.of(item.id) if row.prelabel)
    asked = {(c.span.doc_id, letters_and_numbers(c.span.quote)) for row in rows for c in row.candidates}
    parts = list(answer_parts(item))
    for passage in (place for place in places if corpus.may_read(item.asker, place.doc_id)):
        for entry, part in parts:
            for place in _stating(review.project, passage, part):
                quote = corpus.text_at(place)
                if (
                    not any(map(place.overlap, taken))
                    and (place.doc_id, letters_and_numbers(quote)) not in asked
                ):
                    taken.append(place)
                    yield entry, Span(quote=quote, **place._asdict())


def _stating(project: Project, passage: Place, part: AnswerPart) -> Iterator[Place]:
    prose = corpus_words(project).prose(passage.doc_id)
    for stretch in prose.stretches_at(passage.start_char, passage.end_char):
        for number, sentence in enumerate(stretch.sentences):
            place = Place(passage.doc_id, sentence.start, sentence.end)
            before = prose.words(stretch.sentences[number - 1]) if number else ""
            if place.overlap(passage) == place.length and part.is_stated_by(
                prose.words(sentence), " ".join(stretch.headings), before
            ):
                yield place
