import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.chunking.pooling import fuse
from goldspan.core.model.chunk import Chunk
from goldspan.features.prelabel.rules.sorting import spot_checks
from tests.llm_server import Reply, llm_server
from tests.repository import item

CAP = "Lodging in Germany is capped at 140 EUR per night."
RECEIPTS = "Receipts for lodging must reach the finance team within 30 days of the trip."
QUESTION = "How much may lodging cost per night in Germany?"


def ask(repo, id="cap", question=QUESTION, **fields):
    repo.put({"id": id, "question": question, "status": "draft", **fields}, split="inbox", pin=False)


def queue(repo):
    path = "testsets/main/candidates.jsonl"
    return {row["item_id"]: row for row in repo.rows(path)} if (repo.root / path).exists() else {}


def documents(row):
    return [candidate["span"]["doc_id"] for candidate in row["candidates"]]


def grading(scores, quote=None):
    """A judge that gives each of these sentences its score, in whichever passage it stands."""

    def script(request):
        return {
            "answering": [
                {"passage": passage["passage"], "quote": quote or sentence, "score": score}
                for passage in json.loads(request.user)["passages"]
                for sentence, score in scores.items()
                if sentence in passage["text"]
            ]
        }

    return llm_server(script)


@pytest.fixture
def judged(library):
    library.configure(prelabel={"judge": "llm", "spot_check": 0})
    ask(library)
    return library


def test_with_no_judge_every_question_goes_to_people_with_ranked_passages(library):
    ask(library, "wait", "等待期有多久？")
    ask(library)
    ask(library, "follow-up", "And how early?", history=[{"role": "user", "content": "Who gets receipts?"}])
    ask(library, "nothing", "Xylophone?")
    ask(library, "none-needed", expected_behavior="abstain")
    before = library.items("inbox")
    assert "Queued 4 questions" in library.goldspan("prelabel").out
    rows = queue(library)
    assert list(rows) == ["cap", "follow-up", "nothing", "wait"]
    assert {row["reason"] for row in rows.values()} == {"unjudged"}
    best = rows["cap"]["candidates"][0]["span"]
    assert CAP in best["quote"] and best["context"] and best["proposed_by"] == ["bm25"]
    assert (documents(rows["wait"])[0], documents(rows["follow-up"])[0]) == ("terms.txt", "claims.md")
    assert library.items("inbox") == before
    files = library.snapshot()
    library.goldspan("prelabel")
    assert library.snapshot() == files


def test_nothing_to_do_writes_nothing(example):
    assert example.goldspan("prelabel", "--judge", "llm").out == "No question lacks evidence.\n"
    assert example.git("status", "--porcelain") == ""


def test_a_confident_score_becomes_model_labelled_evidence(judged):
    with grading({CAP: 0.95}):
        assert judged.goldspan("prelabel", "--format", "json").json["labelled"] == ["cap"]
    made = judged.items("inbox")["cap"]
    [entry] = made["evidence"]
    assert (entry["quote"], entry["proposed_by"], made["labelled_by"]) == (CAP, ["bm25"], "scripted")
    assert made["status"] == "draft" and "coarse" not in entry and not queue(judged)
    assert judged.resolve()["cap"]["evidence"][0]["verdict"] == "unchanged"


@pytest.mark.parametrize(
    ("scores", "options", "labelled", "queued"),
    [
        ({CAP: 0.8}, (), False, True),
        ({CAP: 0.8}, ("--threshold", "0.7"), True, False),
        ({CAP: 0.9, RECEIPTS: 0.6}, (), True, True),
        ({CAP: 0.9, RECEIPTS: 0.2}, (), True, False),
        ({}, (), False, True),
    ],
)
def test_the_threshold_and_the_doubts(judged, scores, options, labelled, queued):
    with grading(scores):
        judged.goldspan("prelabel", *options)
    assert ("evidence" in judged.items("inbox")["cap"]) == labelled
    assert [row["reason"] for row in queue(judged).values()] == ["doubtful"] * queued


@pytest.mark.parametrize(("query_type", "entries"), [("factual", 1), ("multi_hop", 2)])
def test_several_confident_passages_are_alternatives_unless_it_has_hops(judged, query_type, entries):
    ask(judged, query_type=query_type)
    with grading({CAP: 0.95, RECEIPTS: 0.9}):
        judged.goldspan("prelabel")
    evidence = judged.items("inbox")["cap"]["evidence"]
    assert (len(evidence), len(evidence[0].get("alternatives", []))) == (entries, 2 - entries)


def test_a_judge_that_cannot_quote_the_passage_is_not_believed(judged):
    with grading({CAP: 1}, quote="Lodging in Germany is capped at 150 EUR per night."):
        judged.goldspan("prelabel")
    assert "evidence" not in judged.items("inbox")["cap"]
    assert CAP in queue(judged)["cap"]["candidates"][0]["span"]["quote"]


def test_a_share_of_the_confident_labels_goes_to_people(judged):
    judged.configure(prelabel={"spot_check": 0.25})
    for number in range(11):
        ask(judged, f"cap-{number}")
    with grading({CAP: 0.95}):
        result = judged.goldspan("prelabel", "--format", "json").json
    assert len(result["labelled"]) == 12
    assert [(row["reason"], row["candidates"][0]["accepted"]) for row in queue(judged).values()] == [
        ("spot_check", True)
    ] * 3


@given(st.sets(st.text(), min_size=1), st.floats(0.01, 1))
def test_the_spot_check_is_never_empty_and_ignores_order(ids, share):
    drawn = spot_checks(sorted(ids), share)
    assert drawn and drawn <= ids and drawn == spot_checks(sorted(ids, reverse=True), share)


def test_candidates_follow_the_askers_rights(library):
    question = "Lodging per night in Zanzibar?"
    ask(library, "anyone", question)
    ask(library, "director", question, asker={"scopes": ["board"]})
    ask(library, "refused", question, expected_behavior="refuse")
    library.configure(prelabel={"pool": 1})
    library.goldspan("prelabel")
    assert {key: documents(row) for key, row in queue(library).items()} == {
        "anyone": ["travel.md"],
        "director": ["board/pay.md"],
        "refused": ["board/pay.md"],
    }


def test_confidential_text_goes_to_people_and_not_to_the_llm(judged):
    judged.configure(access={"confidential": ["board"]})
    ask(judged, asker={"scopes": ["board"]})
    with grading({CAP: 0.95}) as server:
        judged.goldspan("prelabel")
    assert CAP in server.heard and "Zanzibar" not in server.heard
    assert documents(queue(judged)["cap"])[:2] == ["travel.md", "board/pay.md"]


def test_a_spent_budget_is_said_and_the_next_run_goes_on(judged):
    judged.configure(llm={"request_budget": 1})
    ask(judged, "other", "What is the lodging cap in Germany?")
    with grading({CAP: 0.95}) as server:
        assert "budget was spent" in judged.goldspan("prelabel", code=1).out
        judged.goldspan("prelabel")
    assert len(server.requests) == 2 and all("evidence" in row for row in judged.items("inbox").values())


def test_a_question_that_the_judge_cannot_handle_goes_to_people(judged):
    with llm_server(lambda request: Reply("not JSON")):
        judged.goldspan("prelabel", code=1)
    assert queue(judged)["cap"]["reason"] == "unjudged"
    with grading({CAP: 0.95}):
        judged.goldspan("prelabel")
    assert not queue(judged)


def test_an_item_that_is_edited_meanwhile_keeps_the_edit(judged):
    def script(request):
        ask(judged, question="Something else?")
        return {"answering": [{"passage": 1, "quote": CAP, "score": 1}]}

    with llm_server(script):
        assert "changed meanwhile" in judged.goldspan("prelabel", code=1).out
    assert judged.items("inbox")["cap"] == {"id": "cap", "question": "Something else?", "status": "draft"}


def test_a_question_that_somebody_has_answered_keeps_its_passages(library):
    ask(library)
    library.goldspan("prelabel")
    answer = {"item_id": "cap", "event": "label", "kind": "label", "seen": "0", "batch": "b", "by": "tester"}
    library.write_rows("testsets/main/reviews.jsonl", [answer | {"at": "2026-01-01T00:00:00Z", "label": {}}])
    before = library.snapshot()
    assert library.goldspan("prelabel", "--judge", "cold-start", "--format", "json").json["waiting"] == [
        "cap"
    ]
    assert library.snapshot() == before


def test_a_cold_start_is_marked_as_such(library):
    ask(library, question="Lodging in Germany per night?")
    ask(library, "vague", "Is lodging with a pet or a child allowed?")
    assert "rough labels" in library.goldspan("prelabel", "--judge", "cold-start").out
    made = library.items("inbox")
    assert (made["cap"]["labelled_by"], made["cap"]["tags"]) == ("cold-start:words", ["cold-start"])
    assert CAP in made["cap"]["evidence"][0]["quote"] and made["cap"]["evidence"][0]["coarse"]
    assert "evidence" not in made["vague"] and queue(library)["vague"]["reason"] == "doubtful"


def test_the_teams_runs_are_pooled_and_named(library):
    ask(library, question="Germany?")
    retrieved = [
        RECEIPTS,
        "Directors may spend 900 EUR per night on lodging in Zanzibar.",
        "Not in the corpus.",
    ]
    library.write_rows("dense.jsonl", [{"id": "cap", "retrieved": retrieved}])
    library.goldspan("prelabel", "--run", "dense.jsonl")
    spans = [candidate["span"] for candidate in queue(library)["cap"]["candidates"]]
    assert [(span["doc_id"], span["proposed_by"]) for span in spans] == [
        ("travel.md", ["bm25"]),
        ("claims.md", ["run:dense"]),
    ]


def test_what_two_retrievers_found_ranks_first():
    a, b, c = (Chunk(name, name, 0, 1) for name in "abc")
    assert fuse({"bm25": [a, b], "dense": [c, b]}, 2) == [(b, ("bm25", "dense")), (a, ("bm25",))]


def test_of_a_very_long_chunk_the_likeliest_part_is_proposed(library):
    library.write("corpus/long.md", "Nothing to see here.\n\n" * 500 + "Parking costs 9 EUR.\n")
    library.configure(chunking={"strategy": "document"})
    ask(library, question="Parking?")
    library.goldspan("prelabel")
    quote = queue(library)["cap"]["candidates"][0]["span"]["quote"]
    assert quote.endswith("Parking costs 9 EUR.") and len(quote) <= 2000


def test_a_locked_holdout_is_left_alone_and_that_is_said(library):
    library.put(item("held", CAP, "travel.md"), split="holdout")
    library.commit()
    library.goldspan("lock", "v1")
    library.put({"id": "late", "question": QUESTION}, split="holdout")
    before = library.snapshot()
    assert "locked holdout: 1" in library.goldspan("prelabel", "--judge", "cold-start").out
    assert library.snapshot() == before


def test_bad_input_is_refused(repo):
    ask(repo)
    ask(repo, "none-needed", expected_behavior="abstain")
    assert "no text to search" in repo.goldspan("prelabel", code=2).err
    assert "Did you mean `cap`" in repo.goldspan("prelabel", "caps", code=2).err
    assert "needs no evidence" in repo.goldspan("prelabel", "none-needed", code=2).err
    assert "OPENAI_BASE_URL is not set" in repo.goldspan("prelabel", "--judge", "llm", code=2).err


def test_a_settled_spot_check_gives_the_judges_precision(judged):
    judged.configure(prelabel={"spot_check": 1}, review={"people": {"label": 1}})
    with grading({CAP: 0.95, RECEIPTS: 0.9}):
        judged.goldspan("prelabel")
    judged.goldspan("review", "list", "cap")
    judged.goldspan("review", "decide", "cap", "--cite", "none", "--quote", CAP, "--answer", "140 EUR.")
    judged.goldspan("review", "apply")
    assert "Precision of scripted in spot checks: 50.0% (1 of 2" in judged.goldspan("prelabel").out
    assert "labelled_by" not in judged.items("inbox")["cap"] and not queue(judged)
