"""The index is built from all texts at once, and must count what the rules count in one passage."""

import random

import numpy
import pytest
from rapidfuzz import fuzz

from goldspan.core.indexing.terms import word_key
from goldspan.core.model.snapshot import Snapshot
from goldspan.core.new_text import scan
from goldspan.core.new_text.copies import Probe, outline_of, statements, without_digits
from goldspan.core.new_text.leads import sentence_words, word_score
from goldspan.core.new_text.prose import Prose, topic_terms, topic_words, with_characters, word_counts
from goldspan.core.new_text.scan import SentenceFinder, StretchScorer, best_hits
from goldspan.core.new_text.word_index import WordIndex
from tests.random_prose import document, phrase


@pytest.fixture(params=range(12))
def rng(request):
    return random.Random(request.param)


@pytest.fixture
def documents(rng):
    return [Prose(document(rng)) for _ in range(rng.choice((0, 1, 5, 5)))] * 2


def stretches(documents):
    """Each with its document's number, its words' counts and its length."""
    for number, prose in enumerate(documents):
        for stretch in prose.stretches():
            said = [word for one in stretch.sentences for word in topic_terms(prose.words(one))]
            yield number, stretch, word_counts(stretch.headings, said), len(set(said))


def test_stretches_have_their_words_places_and_digests(documents):
    index, expected, digests = WordIndex.of(documents), {}, {}
    for row, (number, stretch, counts, length) in enumerate(stretches(documents)):
        expected |= {(word_key(word), row): count for word, count in counts.items()}
        edges = stretch.sentences[0].start, stretch.sentences[-1].end
        assert index.places[row].tolist() == [number, *edges, length]
        words = sorted(map(sorted, sentence_words(documents[number], stretch).values()))
        assert digests.setdefault(index.digests[row], words) == words
    keys, _, rows, repeats = index.stretches
    entries = zip(keys.repeat(index.stretches.sizes).tolist(), rows.tolist(), strict=True)
    assert dict(zip(entries, repeats.tolist(), strict=True)) == expected
    assert len(rows) == len(expected)


def test_many_snapshots_are_scored_as_each_alone(rng, documents):
    asked = (sorted(with_characters(topic_words(phrase(rng)))) for _ in range(12))
    snapshots = [
        Snapshot(id="x", corpus="", documents=1, words=dict.fromkeys(words, 7), length=rng.choice((10, 25)))
        for words in asked
    ]
    hits = best_hits(StretchScorer(snapshots).reaching(WordIndex.of(documents), numpy.full(12, 5.0), 3), 3)
    every = list(stretches(documents))
    for number, one in enumerate(snapshots):
        scores = (
            sum(word_score(7, counts[word], length, one.length) for word in one.words)
            for _, _, counts, length in every
        )
        expected = sorted((score for score in scores if score >= 5), reverse=True)[:3]
        assert hits["score"][hits["snapshot"] == number].tolist() == pytest.approx(expected)


def test_every_sentence_like_a_probe_is_found(rng, documents):
    said = [one for prose in documents for one in statements(prose, 0, len(prose.text))]
    every = [
        topic_words(prose.words(one))
        for prose in documents
        for stretch in prose.stretches()
        for one in stretch.sentences
    ]
    probes = [Probe(f"{one.words} {phrase(rng, 3)}", one.heading, "", "") for one in said[::5]]
    outlines = list(map(outline_of, probes))
    expected = [
        (number, row)
        for row, (one, words) in enumerate(zip(said, every, strict=True))
        for number, outline in enumerate(outlines)
        if len(words & outline.words) >= outline.needed and len(words) <= outline.longest
        if outline.heading is None or round(fuzz.ratio(outline.heading, without_digits(one.heading))) >= 80
    ]
    numbers, rows = SentenceFinder(probes).pairs(WordIndex.of(documents))
    assert list(zip(numbers.tolist(), rows.tolist(), strict=True)) == expected


def test_scores_are_the_same_whichever_words_are_summed_as_a_matrix(rng, documents, monkeypatch):
    asked = (sorted(with_characters(topic_words(phrase(rng)))) for _ in range(40))
    snapshots = [
        Snapshot(id="x", corpus="", documents=1, words={w: rng.randint(1, 900) for w in words}, length=10)
        for words in asked
    ]
    index, found = WordIndex.of(documents), []
    for cells in (0, 10**9):
        monkeypatch.setattr(scan, "_CELLS_PER_GAIN", cells)
        found.append({number: scores.tolist() for number, scores in StretchScorer(snapshots).each(index)})
    assert found[0] == found[1]
    assert len(found[0]) == len(snapshots)
