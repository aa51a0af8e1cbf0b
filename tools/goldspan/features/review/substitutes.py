"""The best candidates for evidence that is gone: the sentences of today's corpus that fit its question.

They are no part of the task, whose digest must not depend on the rest of the corpus. A person who chooses one
gives it as a quote.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from goldspan.core.indexing.terms import word_keys
from goldspan.core.matching.search import find_quotes
from goldspan.core.model.chunk import Place
from goldspan.core.model.progress import no_progress
from goldspan.core.new_text.leads import bm25_rarity, question_words, usual_length
from goldspan.core.new_text.prose import plain_words, topic_words, with_characters
from goldspan.features.review.rules.carry_over import answer_of
from goldspan.features.review.rules.task import Task
from goldspan.features.review.rules.waiting import Substitute
from goldspan.services.repository.project import Project
from goldspan.services.search.corpus_words import CorpusWords, corpus_words

MOST_SUBSTITUTES = 3
_STRETCHES_READ = 12
_LENGTH_MATTERS = 0.25
_OWN_DOCUMENT = 1.25
# A stretch must have this share of the weight of the words that the corpus has, and of the best one's score.
_LEAST_SHARE = 0.15
_LEAST_OF_BEST = 0.5
# A sentence must have this share of the question with its answer, or of the lost quote. Here the words that
# the corpus lacks count too, and most: with the evidence, its subject may be gone.
_LEAST_COVERED = 0.35


class _Sought(NamedTuple):
    """The words by which one task's candidates are found."""

    weights: dict[str, float]
    """Of those that the corpus has."""
    wordings: list[dict[str, float]]
    """The rarity of each word of the question with its answer, and of the lost quote."""

    def is_covered_by(self, words: set[str]) -> bool:
        shares = (
            (math.fsum(map(own.__getitem__, own.keys() & words)), math.fsum(own.values()))
            for own in self.wordings
        )
        return any(found > _LEAST_COVERED * whole for found, whole in shares)


def lost_quotes(task: Task) -> list[str]:
    """The quotes that were deleted, or that a draft never found."""
    deleted = (anchor.span.words for _, anchor in task.judged.stale if anchor.verdict == "deleted")
    return [*deleted, *task.item.unanchored]


def find_substitutes(project: Project, tasks: Sequence[Task]) -> list[list[Substitute]]:
    """Lists each task's candidates, best first. One that has lost no quote has none."""
    needy = [number for number, task in enumerate(tasks) if lost_quotes(task)]
    found: list[list[Substitute]] = [[] for _ in tasks]
    if not needy:
        return found
    corpus, words = project.corpus, corpus_words(project)
    words.build_indexes(words.shards, no_progress)
    sought, usual = _sought(words, [tasks[number] for number in needy])
    ranked = _best_stretches(words, [tasks[n] for n in needy], [one.weights for one in sought], usual)
    matches = iter(
        find_quotes([quote for number in needy for quote in tasks[number].item.unanchored], corpus)
    )
    for number, wanted, stretches in zip(needy, sought, ranked, strict=True):
        task = tasks[number]
        verbatim = [place for _ in task.item.unanchored for place in next(matches).places]
        taken, barred = [passage.excerpt.place for passage in task.passages], _barred(words, task)
        sentences = (_sentences(words, stretch, wanted) for stretch in stretches)
        for options in (*([place] for place in verbatim), *sentences):
            free = (p for p in options if p.doc_id not in barred and not any(p.overlap(t) for t in taken))
            if len(found[number]) < MOST_SUBSTITUTES and (place := next(free, None)):
                taken.append(place)
                text = corpus.text_at(place)
                found[number].append(Substitute(*place, text))
    return found


def _barred(words: CorpusWords, task: Task) -> frozenset[str]:
    """The documents that give no candidate: superseded ones, and those that the asker may not read."""
    closed = frozenset() if task.item.expected_behavior == "refuse" else words.barred(task.item.asker)
    return closed.union(words.corpus.successors) if words.corpus.successors else closed


def _words_of(text: str) -> set[str]:
    return with_characters(topic_words(plain_words(text)))


def _sought(words: CorpusWords, tasks: Sequence[Task]) -> tuple[list[_Sought], int]:
    """Weighs each task's words by their rarity, once for each of question, answer and lost quote."""
    fields = [
        (question_words(task.item), _words_of(answer_of(task.item)), _words_of(" ".join(lost_quotes(task))))
        for task in tasks
    ]
    vocabulary = sorted({word for own in fields for field in own for word in field})
    keys, counts, rows, length = word_keys(vocabulary), np.zeros(len(vocabulary)), 0, 0
    for shard in words.shards:
        index = words.index(shard)
        counts += index.stretches.counts(keys)
        rows, length = rows + len(index.places), length + int(index.places[:, 3].sum())
    count_of = dict(zip(vocabulary, counts.tolist(), strict=True))
    sought = []
    for question, answer, quote in fields:
        rarity = {word: bm25_rarity(count_of[word], rows) for word in sorted(question | answer | quote)}
        weights = {
            word: rarity[word] * sum(word in field for field in (question, answer, quote))
            for word in filter(count_of.get, rarity)
        }
        wordings = [{word: rarity[word] for word in own} for own in (question | answer, quote)]
        sought.append(_Sought(weights, wordings))
    return sought, usual_length(length, rows)


def _best_stretches(
    words: CorpusWords, tasks: Sequence[Task], weights: Sequence[Mapping[str, float]], usual: int
) -> Iterator[list[Place]]:
    scored: list[list[tuple[float, Place]]] = [[] for _ in tasks]
    for shard in words.shards:
        index = words.index(shard)
        lengths = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * index.places[:, 3] / usual
        for task, weight, best in zip(tasks, weights, scored, strict=True):
            own, barred = {span.doc_id for span in task.item.spans()}, _barred(words, task)
            favour = np.array([0 if d in barred else _OWN_DOCUMENT if d in own else 1 for d in shard.doc_ids])
            found_words, rows, _ = index.stretches.matches(word_keys(weight))
            sums = np.bincount(rows, np.fromiter(weight.values(), float)[found_words], len(lengths))
            scores = sums / lengths * favour[index.places[:, 0]]
            rows = np.flatnonzero((sums > _LEAST_SHARE * sum(weight.values())) & (scores > 0))
            for row in rows[np.argsort(-scores[rows], kind="stable")[:_STRETCHES_READ]].tolist():
                document, start, end, _ = index.places[row].tolist()
                best.append((float(scores[row]), Place(shard.doc_ids[document], start, end)))
    for found in scored:
        best = nlargest(_STRETCHES_READ, found)
        yield [place for score, place in best if score >= _LEAST_OF_BEST * best[0][0]]


def _sentences(words: CorpusWords, place: Place, sought: _Sought) -> Iterator[Place]:
    """Yields those of a stretch's sentences that, with their headings, have enough words, best first."""
    prose, merits = words.prose(place.doc_id), {}
    stretch = prose.stretch_from(place.start_char)
    headings = _words_of(" ".join(stretch.headings))
    for one in stretch.sentences:
        if sought.is_covered_by((own := _words_of(prose.words(one))) | headings):
            merit = math.fsum(sought.weights.get(word, 0) for word in own)
            merits[Place(place.doc_id, one.start, one.end)] = merit
    yield from sorted(filter(merits.get, merits), key=lambda found: -merits[found])
