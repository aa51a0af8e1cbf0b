import pytest

from goldspan.core.chunking.ids import chunk_uuid
from tests.features.evaluate.scored import AUDIT, CAP, FAQ, IDS, NOISE, PERFECT, TRAIN, by_id, means, span
from tests.repository import item


def test_a_perfect_run(desk):
    result = desk.score()
    for name in (
        "pass",
        "recall@10",
        "ndcg@10",
        "mrr",
        "map",
        "char_iou@10",
        "behavior",
        "key_points",
        "quantities",
    ):
        assert means(result)[name] == 1, name
    # Unanswerable and forbidden items leave the denominator of recall.
    assert (result["metrics"]["recall@10"]["n"], result["metrics"]["pass"]["n"]) == (4, 6)
    assert result["metrics"]["pass"]["interval"][0] < 0.8
    assert by_id(result)["wait"]["metrics"]["exact_match"] == 1
    assert by_id(result)["cap"]["retrieved"] == [span(CAP) | {"characters": len(CAP)}]
    assert result["versions"]["manifest"] and not result["warnings"]


def test_every_form_of_passage_scores_the_same(desk):
    forms = [
        span,
        str,
        lambda text: chunk_uuid(IDS[text]),
        lambda text: chunk_uuid(IDS[text]).upper().replace("-", ""),
        lambda text: {"id": IDS[text], "text": f"{text}\n"},
    ]
    expected = desk.score()["metrics"]
    for form in forms:
        assert desk.score(form=form)["metrics"] == expected
    desk.configure(chunking={"size": 25, "overlap": 5})
    assert desk.score(form=span)["metrics"] == desk.score(form=str)["metrics"] == expected


def test_a_trec_run(desk):
    lines = (
        f"{name} Q0 {IDS[t]} 0 {-n} mine\n"
        for name, (texts, _) in PERFECT.items()
        for n, t in enumerate(texts)
    )
    result = desk.goldspan("score", desk.write("run.txt", "".join(lines)), "--format", "json").json
    assert (result["system"], means(result)["recall@10"], means(result)["pass"]) == ("mine", 1, 1)


def test_text_is_placed_despite_a_title_and_wrapping_but_not_with_another_number(desk):
    result = desk.score(
        cap={"retrieved": [CAP.replace("140", "120")]},
        both={"retrieved": [f"Title: Rules\n{CAP} {TRAIN}", FAQ.replace(" ", "\n")]},
    )
    assert [by_id(result)[name]["metrics"]["recall@10"] for name in ("cap", "both")] == [0, 1]
    assert [warning["code"] for warning in result["warnings"]] == ["unplaced-passage"]


def test_short_texts_are_not_taken_for_ids(desk):
    result = desk.score(form=str, cap={"retrieved": [CAP[:-6], "night.", "完全无关的文字"]})
    assert means(result)["all_evidence@10"] == 1
    assert [warning["code"] for warning in result["warnings"]] == ["unplaced-passage"]


def test_a_run_without_answers_need_mark_only_where_it_declined(desk):
    result = desk.score(answers=False, pets={"behavior": "abstain"})
    assert [name for name, one in by_id(result).items() if one["blame"]] == ["audit"]


def test_text_that_the_corpus_repeats_is_taken_for_the_evidence(desk):
    desk.write("corpus/a-copy.md", f"Other rules.\n\n{CAP}\n")
    assert means(desk.score(form=str))["recall@10"] == 1


@pytest.mark.parametrize(
    ("passage", "message"),
    [
        ("policy_chunk_0099", "an old chunking"),
        ("条款_chunk_0099", "an old chunking"),
        ("条款#9", "an old chunking"),
        ("Travel policy.md#9", "an old chunking"),
        ("train", "an old chunking"),
        ({"id": "gone", "text": CAP}, "has no chunk `gone`"),
        ({"id": IDS[CAP], "text": CAP[:30]}, "is not that chunk's"),
        ({"id": IDS[CAP], **span(TRAIN)}, "is not that chunk's"),
        (span(CAP) | {"end_char": 9999}, "does not have the retrieved text"),
        (span(CAP) | {"doc_id": "polcy.md"}, "Did you mean `policy.md`?"),
    ],
)
def test_a_stale_run_is_an_error_and_not_a_zero(desk, passage, message):
    outcome = desk.goldspan("score", desk.run_file(cap={"retrieved": [passage]}), code=2)
    assert "run.jsonl:1" in outcome.err and message in outcome.err and not outcome.out


def test_empty_omitted_null_and_repeated(desk):
    repeats = [None, IDS[TRAIN], chunk_uuid(IDS[TRAIN]), span(TRAIN)]
    result = desk.score(cap=None, wait={"retrieved": []}, both={"retrieved": repeats})
    items = by_id(result)
    assert set(items["cap"]["metrics"].values()) == {0} and result["omitted"] == ["cap"]
    assert items["wait"]["metrics"]["recall@10"] == 0
    assert [items["both"]["metrics"][name] for name in ("recall@10", "precision@10", "mrr")] == [
        0.5,
        0.1,
        0.5,
    ]
    assert result["metrics"]["recall@10"]["n"] == 4


def test_each_failure_goes_to_its_layer(desk):
    result = desk.score(
        cap={"answer": "140 EUR, or 120 EUR in winter."},
        both={"retrieved": [IDS[TRAIN], IDS[NOISE]], "answer": "I don't know."},
        pets={"answer": "Yes, kennels are paid."},
        audit={"retrieved": [IDS[AUDIT]]},
        wait={"answer": "我不知道。"},
    )
    assert {name: one["blame"] for name, one in by_id(result).items()} == {
        "cap": "generation",
        "both": "retrieval",
        "pets": "behavior",
        "wait": "behavior",
        "audit": "permission",
        "audit-ok": None,
    }
    assert by_id(result)["audit"]["leaks"][0]["doc_id"] == "audit.md"
    assert result["high_risk_failures"] == ["cap"]
    assert result["slices"]["tag"]["travel"]["blame"]["generation"] == 1
    assert result["slices"]["difficulty"]["hard"]["metrics"]["recall@10"]["mean"] == 0.5


def test_evidence_that_no_chunk_holds_is_ingestions_fault(desk):
    chunks = [{"chunk_id": name, **span(text), "text": text} for text, name in IDS.items() if text != CAP]
    desk.write_rows("chunks/own.jsonl", chunks)
    desk.configure(chunking={"strategy": "external"})
    cap = by_id(desk.score(answers=False, cap={"retrieved": [IDS[TRAIN]]}))["cap"]
    assert (cap["blame"], cap["metrics"]["recall@10"]) == ("ingestion", 0)


@pytest.mark.parametrize(
    ("citations", "precision", "blame"),
    [
        ([2], 1, None),
        ([IDS[CAP], 1], 0.5, None),
        (["[2]"], 1, None),
        (["policy.md"], 1, None),
        ([{"doc_id": "policy.md"}], 1, None),
        (["capped at 140 EUR"], 1, None),
        (["made-up"], 0, "generation"),
        ([IDS[TRAIN]], 0, "generation"),
    ],
)
def test_citations(desk, citations, precision, blame):
    cap = by_id(desk.score(cap={"retrieved": [IDS[NOISE], IDS[CAP]], "citations": citations}))["cap"]
    assert (cap["metrics"]["citation_precision"], cap["blame"]) == (precision, blame)


def test_variants_that_fare_differently_are_named(desk):
    desk.put(item("wait-2", CAP, derived_from=["wait"]))
    consistency = desk.score()["consistency"]
    assert (consistency["mixed_groups"], consistency["consistent"]["mean"]) == (["wait"], 0.5)


def test_stale_items_are_set_aside_and_fail_the_default_gates(desk):
    desk.replace("corpus/policy.md", "140", "190")
    result = desk.score(code=1)
    assert "cap" in [one["id"] for one in result["stale"]] and "cap" not in by_id(result)
    assert [gate["passed"] for gate in result["gates"]] == [False, False]
    desk.configure(gates={"stale_share": None, "stale_high_risk": 1})
    assert "set aside as stale" in desk.goldspan("score", "run.jsonl").out


@pytest.mark.parametrize(
    ("gates", "code"),
    [
        ({"overall": {"pass": 0.8, "Recall@7": 1}}, 0),
        ({"overall": {"pass": 0.8}, "bound": "low"}, 1),
        ({"overall": {"pass": 0.9}}, 1),
        ({"overall": {"faithfulness": 0.1}}, 1),
        ({"slices": {"difficulty=hard": {"pass": 1}}}, 0),
        ({"slices": {"tag=travel": {"pass": 1}}}, 1),
        ({"high_risk_failures": 0}, 1),
        ({"overall": {"recal@10": 0.5}}, 2),
        ({"slices": {"colour=red": {"pass": 1}}}, 2),
    ],
)
def test_gates_set_the_exit_code(desk, gates, code):
    desk.configure(gates=gates)
    outcome = desk.goldspan("score", desk.run_file(cap={"answer": "90 EUR"}), code=code)
    assert ("FAILED" in outcome.out, "params.yaml" in outcome.err) == (code == 1, code == 2)


def test_a_retriever_is_not_silently_marked_against_its_own_gold(desk):
    evidence = [{"doc_id": "policy.md", "quote": NOISE, "proposed_by": ["run"]}]
    desk.put(item("own", evidence=evidence, labelled_by="some-model"), item("confirmed", evidence=evidence))
    assert "proposed the unconfirmed evidence: 1 item (own)" in desk.goldspan("score", desk.run_file()).err


def test_markdown_keeps_text_as_text_and_quotes_no_item(desk):
    desk.put(item("<b>|@all", CAP, hallucination_risk="high"))
    out = desk.goldspan("score", desk.run_file(cap={"answer": "No."}), "--format", "markdown").out
    assert "| cap | generation |" in out and "<b>" not in out and "@all" not in out and "140" not in out
    assert "| recall@10 |" in out and "@\u200ball" in out


def test_the_examples_own_answers_and_chunks_score_perfectly(example):
    rows = (
        {
            "id": row["id"],
            "retrieved": [] if row["expected_behavior"] == "refuse" else row["ground_truth_chunk_ids"],
            "answer": f"{row['ground_truth_answer']} OK",
            "behavior": row["expected_behavior"],
        }
        for row in example.resolve().values()
        if row["split"] == "dev"
    )
    result = example.goldspan("score", example.write_rows("run.jsonl", rows), "--format", "json").json
    assert [(one["id"], one["reasons"]) for one in result["items"] if one["blame"]] == []
    assert {means(result)[name] for name in ("recall@10", "ndcg@10", "map", "char_recall@10")} == {1}
