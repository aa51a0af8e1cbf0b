import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.model.chunk import Place
from goldspan.core.model.run import Retrieved
from goldspan.features.evaluate.rules.evidence import GoldSpan, retrieval_metrics
from goldspan.features.evaluate.rules.ranking import rank_metrics


def gold(start, end, doc_id="a", text=None, **fields):
    return GoldSpan(Place(doc_id, start, end), text or "x" * (end - start), **fields)


def metrics(entries, *passages):
    return retrieval_metrics(entries, [Retrieved.at(Place("a", *one)) for one in passages], [1, 3, 10])


def test_evidence_across_two_chunks_needs_both_but_not_the_space_between():
    entries = [[gold(0, 10, text="abcd  efgh")]]
    half, whole = metrics(entries, (0, 4)), metrics(entries, (6, 20), (0, 4))
    assert (half["hit_rate@10"], half["all_evidence@10"], half["recall@10"]) == (1, 0, pytest.approx(0.4))
    assert [whole[name] for name in ("all_evidence@10", "char_recall@10", "ndcg@10", "map")] == pytest.approx(
        [1] * 4
    )
    assert metrics(entries, (4, 6))["hit_rate@10"] == 0


def test_a_full_stop_that_the_splitter_dropped_is_not_missed():
    assert metrics([[gold(0, 5, text="abcd.")]], (0, 4))["all_evidence@10"] == 1
    assert metrics([[gold(0, 5, text="abcd%")]], (0, 4))["all_evidence@10"] == 0


def test_overlapping_chunks_and_alternatives_earn_once():
    entries = [[gold(10, 20), gold(50, 60)], [gold(0, 10, "b")]]
    once, thrice = metrics(entries, (0, 25)), metrics(entries, (0, 25), (5, 30), (50, 60))
    for name in ("recall@10", "ndcg@10", "map", "char_recall@10", "all_evidence@10"):
        assert once[name] == thrice[name]
    assert (once["recall@10"], thrice["precision@3"]) == (0.5, 1)


def test_halves_of_two_alternatives_make_no_whole():
    assert metrics([[gold(0, 10), gold(50, 60)]], (0, 5), (55, 60))["recall@10"] == 0.5


@pytest.mark.parametrize(("passage", "found"), [((90, 200), 1), ((0, 700), 1), ((1050, 1600), 0)])
def test_any_good_part_of_a_coarse_span_counts(passage, found):
    scores = metrics([[gold(100, 1100, coarse=True)]], passage)
    assert scores["all_evidence@10"] == scores["hit_rate@10"] == found


def test_character_metrics_count_overlap_as_cost():
    scores = metrics([[gold(0, 100)]], (50, 150), (70, 170))
    assert [scores[f"char_{name}@10"] for name in ("recall", "precision", "iou")] == [0.5, 0.25, 0.2]


@given(st.sets(st.integers(0, 14), min_size=1), st.lists(st.integers(0, 14), max_size=15))
def test_equal_to_trec_evals_where_each_entry_has_a_chunk_of_its_own(wanted, ranking):
    ours = metrics(
        [[gold(10 * n + 2, 10 * n + 7)] for n in wanted], *((10 * n, 10 * n + 10) for n in ranking)
    )
    classic = rank_metrics(ranking, dict.fromkeys(wanted, 1), [1, 3, 10])
    assert {name: ours[name] for name in classic} == pytest.approx(classic)


RANGES = st.builds(lambda start, size: (start, start + size), st.integers(0, 60), st.integers(1, 30))
SPANS = st.builds(lambda place, coarse: gold(*place, coarse=coarse), RANGES, st.booleans())


@given(
    st.lists(st.lists(SPANS, min_size=1, max_size=3), min_size=1, max_size=4), st.lists(RANGES, max_size=8)
)
def test_every_metric_is_a_share_and_a_repeat_adds_nothing(entries, passages):
    scores, repeated = metrics(entries, *passages), metrics(entries, *passages, *passages[:1])
    assert all(0 <= value <= 1 + 1e-9 for value in scores.values())
    assert scores["recall@1"] <= scores["recall@3"] <= scores["recall@10"]
    assert all(repeated[name] <= value for name, value in scores.items())
