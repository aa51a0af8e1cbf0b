import random
from collections import Counter
from itertools import pairwise

import numpy
import pytest
import tantivy

from goldspan.core.indexing import bm25
from goldspan.core.indexing.arrays import stable_order
from goldspan.core.indexing.bm25 import Ranking, Segment
from goldspan.core.indexing.terms import TermReader, word_key
from goldspan.core.text.keywords import stem
from goldspan.core.text.normalize import terms
from tests.random_prose import phrase


def ranking_of(segments):
    return Ranking(dict(enumerate(segments)))


def zipf_text(rng, most):
    return " ".join(f"w{int(rng.paretovariate(0.4))}" for _ in range(rng.randint(0, most)))


@pytest.mark.parametrize("seed", range(10))
def test_the_terms_of_many_texts_are_those_of_each(seed):
    rng = random.Random(seed)
    texts = [phrase(rng).replace(" ", rng.choice((" ", "", "-"))) for _ in range(rng.choice((0, 1, 60)))]
    found = TermReader(str).read(texts)
    expected = Counter((row, word_key(term)) for row, text in enumerate(texts) for term in terms(text))
    assert Counter(zip(found.rows.tolist(), found.keys[found.words].tolist(), strict=True)) == expected


def test_numbers_of_more_than_16_bits_are_sorted():
    numbers = numpy.random.default_rng(0).integers(0, 200_000, 50_000)
    assert (stable_order(numbers, 200_000) == numbers.argsort(kind="stable")).all()


@pytest.mark.parametrize("seed", range(5))
def test_neither_segments_nor_the_limit_change_the_order(seed, monkeypatch):
    rng = random.Random(seed)
    texts = [zipf_text(rng, 30) for _ in range(300)] * 2
    whole = ranking_of([Segment.of(texts)])
    monkeypatch.setattr(bm25, "_CHARACTERS_AT_ONCE", 3000)
    cuts = [0, 0, *sorted(rng.sample(range(len(texts)), 4)), len(texts)]
    divided = ranking_of([Segment.of(texts[start:end]) for start, end in pairwise(cuts)])
    for query in (zipf_text(rng, 10) for _ in range(60)):
        limit = rng.choice((1, 3, 20))
        assert divided.best(query, limit) == whole.best(query, len(texts) + 1)[:limit]


@pytest.mark.parametrize("seed", range(4))
def test_asking_again_after_changes_gives_what_a_new_search_gives(seed, monkeypatch):
    rng, searches, search = random.Random(seed), [], Ranking._search
    monkeypatch.setattr(Ranking, "_search", lambda *given: searches.append(1) or search(*given))
    texts = {name: [zipf_text(rng, 30) for _ in range(150)] for name in range(8)}
    earlier, asked_anew = dict.fromkeys((zipf_text(rng, 12), rng.choice((1, 5))) for _ in range(40)), []
    for name in range(8, 20):
        ranking = Ranking({key: Segment.of(texts[key]) for key in sorted(texts, key=lambda key: key % 5)})
        searches.clear()
        again = {asked: ranking.best_again(*asked, contenders) for asked, contenders in earlier.items()}
        asked_anew.append(len(searches))
        assert all(rows == ranking.best(*asked) for asked, (rows, _) in again.items())
        earlier = {asked: contenders for asked, (_, contenders) in again.items()}
        old, added = texts.pop(rng.choice(list(texts))), [text for text, _ in rng.sample(list(earlier), 3)]
        texts[name] = rng.choice((old[1:], old + added, old + added, [], [" ".join(old)]))
    assert min(asked_anew) < asked_anew[0] / 3


def test_the_ranks_are_those_of_tantivy():
    rng = random.Random(0)
    texts = [f"{zipf_text(rng, 400)} {phrase(rng)}" for _ in range(300)]
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace")
    peer, ours = tantivy.Index(schema := builder.build()), ranking_of([Segment.of(texts)])
    writer = peer.writer(num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(terms=" ".join(map(stem, terms(text)))))
    writer.commit()
    peer.reload()
    for query in (f"{zipf_text(rng, 6)} {phrase(rng, 3)} hotels" for _ in range(50)):
        words = [tantivy.Query.term_query(schema, "terms", stem(term)) for term in terms(query)]
        either = tantivy.Query.boolean_query([(tantivy.Occur.Should, word) for word in words])
        scores = {address.doc: score for score, address in peer.searcher().search(either, 300).hits}
        assert [scores[row] for row in ours.best(query, 10)] == pytest.approx([*scores.values()][:10], 1e-5)


@pytest.mark.parametrize("texts", [None, [], [""], ["?!"]])
def test_an_index_without_words_finds_nothing(texts):
    ranking = ranking_of([] if texts is None else [Segment.of(texts)])
    assert ranking.best("hotel", 5) == ranking.best("", 5) == []


def test_equal_rows_keep_their_order_and_many_repeats_count():
    ranking = ranking_of([Segment.of(["tea " * 256, "rice", "rice"]), Segment.of(["rice", "tea rice"])])
    assert ranking.best("rice", 3) == [1, 2, 3]
    assert ranking.best("tea", 3) == [0, 4]
