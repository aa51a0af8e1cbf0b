import json
import random

import pytest

from goldspan.core.text.language import is_chinese
from goldspan.features.synth.rules.kinds import RECIPES, plan_kinds
from goldspan.features.synth.rules.outcome import REASONS
from goldspan.features.synth.rules.topic_units import AskableDocuments, leading_statements, topic_units
from tests.llm_server import llm_server
from tests.repository import item

CAP = "Lodging in Germany is capped at 140 EUR per night."
BREAKFAST = "Breakfast is extra."
RECEIPTS = "Receipts for lodging must reach the finance team within 30 days of the trip."
GOOD = {"quotes": [CAP], "question": "What can I claim for a hotel in Berlin?", "answer": "140 EUR a night."}


def writer(request):
    """Writes a sound draft of any kind, whose made-up question resembles no other."""
    if request.schema_name == "Grades":
        return {"answering": []}
    material = json.loads(request.user)
    quotes = [material["focus"], *(p["text"].split("\n")[-1] for p in material["passages"][1:])]
    chance = random.Random(material["serial"])
    if is_chinese(quotes[0]):
        question = "".join(chr(chance.randrange(0x6C00, 0x7000)) for _ in range(10)) + "？"
    else:
        question = " ".join("".join(chance.choices("bcdfghklmnpr", k=6)) for _ in range(5)) + "?"
    return {"quotes": quotes, "question": question, "answer": " ".join(quotes)}


def kinds(repo):
    return sorted(row["provenance"]["kind"] for row in repo.items("inbox").values())


def test_every_kind_lands_as_a_model_labelled_draft_and_a_second_run_is_free(example):
    with llm_server(writer) as server:
        assert "Added 10 questions" in example.goldspan("synth").out
        files, asked = example.snapshot(), len(server.requests)
        assert "earlier run: 10" in example.goldspan("synth").out
        assert (example.snapshot(), len(server.requests)) == (files, asked)
        assert set(kinds(example)) == set(RECIPES)
        assert len(example.goldspan("synth", "--size", 12, "--format", "json").json["added"]) == 2
        assert len(example.goldspan("synth", "--seed", 1, "--format", "json").json["added"]) == 10
    resolved = example.resolve()
    for row in example.items("inbox").values():
        assert (row["status"], row["labelled_by"], row["data_source"]) == ("draft", "scripted", "synthetic")
        assert resolved[row["id"]]["state"] == "ok"
        assert ("evidence" in row) != (row.get("expected_behavior") == "abstain")
    listed = example.goldspan("review", "list").out
    assert all(key in listed for key in example.items("inbox"))


def test_a_short_chinese_file_with_no_headings(repo):
    repo.write("corpus/条款.txt", "本合同的等待期为九十天。")
    with llm_server(writer) as server:
        repo.goldspan("synth", "--size", 6)
    assert len(kinds(repo)) == 6 and "multi_hop" not in kinds(repo)
    assert "in Chinese" in server.requests[0].system
    assert {e["quote"] for row in repo.items("inbox").values() for e in row.get("evidence", [])} == {
        "本合同的等待期为九十天。"
    }


@pytest.mark.parametrize(
    ("reason", "change"),
    [
        ("quote_not_verbatim", {"quotes": [CAP.replace("140", "150")]}),
        ("quote_not_verbatim", {"quotes": [CAP, "Invented."]}),
        ("quote_not_verbatim", {"quotes": ["."]}),
        ("no_quote", {"quotes": []}),
        ("no_quote", {"quotes": ["Germany"]}),
        ("no_quote", {"quotes": ["# Hotels abroad"]}),
        ("copies_quote", {"question": "Lodging in Germany is capped at what?"}),
        ("duplicate", {"question": "what is the HOTEL limit in Munich"}),
        ("wrong_language", {"question": "柏林的酒店能报销多少？"}),
        ("mentions_passage", {"question": "According to the passage, what does a hotel cost?"}),
        ("not_a_question", {"question": " "}),
        ("no_answer", {"answer": ""}),
        ("answer_unsupported", {"answer": "150 EUR a night."}),
        ("invalid", {"quotes": None}),
    ],
)
def test_asking_for_ten_and_getting_none_counts_the_reasons(repo, reason, change):
    repo.write("corpus/policy.md", f"# Hotels abroad\n\n{CAP}")
    repo.put(item("known", CAP, question="What is the hotel limit in Munich?"))
    repo.configure(llm={"retries": 0}, synth={"tries": 2})
    before = repo.snapshot()
    with llm_server(lambda request: GOOD | change):
        assert f"20  {REASONS[reason]}" in repo.goldspan("synth", "--kind", "factual", code=1).out
    assert repo.snapshot() == before


def test_one_question_written_many_times_is_added_once(repo):
    repo.write("corpus/policy.md", "Lodging in **Germany** is capped\nat 140 EUR per night.")
    with llm_server(lambda request: GOOD):
        for known in (0, 1):
            result = repo.goldspan("synth", "--kind", "factual", "--size", 2, "--format", "json").json
            assert (len(result["known"]), result["reasons"]) == (known, {"duplicate": 3})
    [made] = repo.items("inbox").values()
    assert made["evidence"][0]["quote"] == repo.read("corpus/policy.md")


@pytest.mark.parametrize(
    ("quotes", "answer", "reasons"),
    [
        ([CAP, RECEIPTS], "140 EUR, and receipts go to finance.", {}),
        ([CAP, BREAKFAST], "140 EUR, and breakfast is extra.", {"not_multi_hop": 1}),
        ([CAP], "140 EUR.", {"not_multi_hop": 1}),
        ([CAP, RECEIPTS], "140 EUR.", {"not_multi_hop": 1}),
    ],
)
def test_a_multi_hop_question_needs_distant_passages(repo, quotes, answer, reasons):
    repo.write("corpus/a.md", f"{CAP} {BREAKFAST}")
    repo.write("corpus/b.md", RECEIPTS)
    repo.configure(synth={"tries": 1})
    with llm_server(lambda request: GOOD | {"quotes": quotes, "answer": answer}):
        result = repo.goldspan("synth", "--kind", "multi_hop", "--size", 1, "--format", "json", code=None)
    assert (result.json["reasons"], result.code) == (reasons, len(reasons))


@pytest.mark.parametrize(
    ("question", "judge_sees_answer", "reasons"),
    [
        ("May I bring a dog to my lodging?", False, {}),
        ("How dear may a bed in Germany be?", True, {"answerable": 1}),
        ("Which rail journeys may be booked in first class?", False, {"answerable": 1}),
        ("What may directors spend in Zanzibar?", False, {"answerable": 1}),
    ],
)
def test_an_unanswerable_question_must_find_no_answer(library, question, judge_sees_answer, reasons):
    def script(request):
        grades = [{"passage": 1, "quote": "", "score": 0.9}] * judge_sees_answer
        return {"answering": grades} if request.schema_name == "Grades" else GOOD | {"question": question}

    library.configure(synth={"tries": 1}, access={"confidential": ["board"]})
    options = ("--kind", "unanswerable", "--size", 1, "--doc", "claims.md", "--format", "json")
    with llm_server(script) as server:
        assert library.goldspan("synth", *options, code=len(reasons)).json["reasons"] == reasons
    assert "900 EUR" not in server.heard


def test_it_aims_at_the_gaps_that_check_reports(library):
    library.put(item("cap", CAP, "travel.md", query_type="factual"), item("due", RECEIPTS, "claims.md"))
    library.configure(check={"coverage": {"expected_behavior": {"clarify": 0.5}}})
    with llm_server(writer):
        assert "clarify (2 short), 2 documents with no" in library.goldspan("synth", "--size", 2).out
    made = {row["evidence"][0]["doc_id"]: row for row in library.items("inbox").values()}
    assert kinds(library) == ["clarify"] * 2 and set(made) == {"terms.txt", "board/pay.md"}
    assert made["board/pay.md"]["asker"] == {"scopes": ["board"]}


def test_gaps_take_turns_before_the_usual_mix():
    missing = {("query_type", "multi_hop"): 2, ("data_source", "log"): 9, ("expected_behavior", "abstain"): 1}
    assert plan_kinds(4, missing) == ["multi_hop", "unanswerable", "multi_hop", "factual"]


def test_prompts_carry_personas_and_logged_questions_but_nothing_withheld(library):
    library.configure(synth={"personas": ["a tired pilot"]}, access={"confidential": ["board"]})
    library.put(item("seen", question="hotel limit pls", data_source="log"))
    library.put(item("held", question="train class pls", data_source="log"), split="holdout")
    with llm_server(writer) as server:
        assert "1 confidential document" in library.goldspan("synth", "--size", 20).out
        assert "may not go to an LLM" in library.goldspan("synth", "--doc", "board/pay.md", code=2).err
    assert "a tired pilot" in server.heard and "hotel limit pls" in server.heard
    assert "train class pls" not in server.heard and "Zanzibar" not in server.heard


def test_a_run_that_is_out_of_budget_keeps_its_questions_and_resumes(library):
    library.configure(llm={"request_budget": 3})
    with llm_server(writer) as server:
        assert "budget was spent" in library.goldspan("synth", "--kind", "factual", "--size", 5, code=1).out
        assert len(kinds(library)) == 3
        library.goldspan("synth", "--kind", "factual", "--size", 5)
    assert len(kinds(library)) == len(server.requests) == 5


def test_units_follow_sections_and_leave_out_bare_headings():
    text = f"# Our own travel policy\n\n## Hotels\n{CAP}\n\n## Claims\n\n{RECEIPTS}\n\n## See the other pages"
    assert [unit.clause.split(" > ")[-1] for unit in topic_units("a.md", text, 1200)] == ["Hotels", "Claims"]


def test_a_preamble_is_asked_about_last_though_nothing_cites_it():
    rule = "Claims are audited after two rejections in one year. " * 3
    text = f"# Audit\n\nFor the finance department only.\n\n## Rules\n\n{rule}"
    topic = next(AskableDocuments(["a.md"], lambda _: text, {"a.md": [rule[:20]]}, 1200, 0).topics())
    assert topic.unit(0).clause == "Audit > Rules"


def test_a_caption_is_never_the_focus():
    rule = "申请金额不超过3万元的，可以在线上传材料照片；超过3万元的，须邮寄原件。"
    assert leading_statements(f"第三条 线上申请。{rule}") == [rule]


def test_bad_input_is_refused(repo):
    assert "OPENAI_BASE_URL is not set" in repo.goldspan("synth", code=2).err
    with llm_server(writer):
        assert "no sentence to ask about" in repo.goldspan("synth", code=2).err
        assert "is not a document" in repo.goldspan("synth", "--doc", "absent.md", code=2).err
