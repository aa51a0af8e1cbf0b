import json

import pytest

from goldspan.core.model.errors import InputError
from goldspan.features.synth.glossary_file import read_glossary
from goldspan.features.synth.rules.glossary import Glossary
from tests.llm_server import llm_server
from tests.repository import item

CAP = item(
    "cap",
    "Lodging in Germany is capped at 140 EUR per night.",
    "travel.md",
    question="What may a hotel in Germany cost for 2 nights?",
    key_points=["140 EUR"],
    group="hotels",
)
DUE = item(
    "due", "must reach the finance team within 30 days", "claims.md", question="When are receipts due?"
)
WAIT = item("wait", "本合同的等待期为九十天。", "terms.txt", question="等待期是多久？", group="条款")
ATTACK = {"false_claim": "", "expected_behavior": "answer", "answer": "It is capped at 140 EUR."}


def reply(question, **fields):
    return llm_server(lambda request: ATTACK | {"question": question} | fields)


def only_variant(repo):
    [variant] = repo.items("inbox").values()
    return variant


def test_a_glossary_needs_no_llm_and_the_variant_follows_its_parent(library):
    library.put(CAP)
    library.put(WAIT, split="holdout")
    library.configure(vary={"glossary": {"等待期": "观察期"}})
    assert "--holdout varies it too" in library.goldspan("vary", code=1).out
    assert "only the glossary" in library.goldspan("vary", "--holdout").out
    variant, parent = only_variant(library), library.items("holdout")["wait"]
    assert (variant["question"], variant["attack"]) == ("观察期是多久？", "synonym")
    assert (variant["evidence"], variant["group"]) == (parent["evidence"], "条款")
    assert variant["derived_from"] == ["wait"] and "status" not in variant and "labelled_by" not in variant
    before = library.snapshot()
    library.goldspan("vary", "wait")
    assert library.snapshot() == before
    library.goldspan("split")
    assert variant["id"] in library.items("holdout")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Hotel or hotels? An hotel!", ["Inn or hotels? An inn!"]),
        ("Is a hotel bill a hotel's?", ["Is an invoice a hotel's?", "Is a hotel bill an inn's?"]),
        ("İİ hotel", ["İİ inn"]),
        ("住hotel的等待期", ["住inn的等待期", "住hotel的观察期", "住hotel的免责期"]),
        ("motel", []),
    ],
)
def test_terms_are_whole_words_and_the_longest_counts(question, expected):
    glossary = Glossary(
        {"hotel": ["inn"], "Hotel bill": ["invoice"], "等待期": ["观察期", "免责期"], "等待": ["等"]}
    )
    assert [swap.question for swap in glossary.swaps(question)] == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "\ufeff术语;同义词\r\n等待期;观察期、免责期\r\n"),
        ("a.tsv", "Term\tSynonym\n等待期\t观察期\n\n等待期\t免责期\n"),
        ("a.jsonl", '{"term": "等待期", "synonyms": ["观察期", "免责期"]}\n'),
        ("a.json", '{"等待期": ["观察期", "免责期"]}'),
        ("b.json", '[{"term": "等待期", "synonyms": ["观察期", "免责期"]}]'),
        ("a.yaml", "等待期: [观察期, 免责期]\n"),
    ],
)
def test_glossary_files(repo, name, text):
    assert read_glossary(repo.write(name, text)) == {"等待期": ("观察期", "免责期")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("等待期,观察期\n", "no `term` column"), ("term,synonyms\n等待期,\n", ":2: "), ("", "no terms")],
)
def test_a_faulty_glossary_names_its_fault(repo, text, cause):
    with pytest.raises(InputError, match=cause):
        read_glossary(repo.write("a.csv", text))


def test_a_paraphrase_inherits_the_gold_and_is_not_asked_for_twice(library):
    library.put(CAP)
    with reply("Staying two nights in Germany, what is my room allowance?") as server:
        library.goldspan("vary", "--kind", "paraphrase")
        (library.root / ".goldspan/llm/replies.sqlite").unlink()
        assert "earlier run: 1" in library.goldspan("vary", "--kind", "paraphrase").out
    variant, parent = only_variant(library), library.items()["cap"]
    assert all(variant[name] == parent[name] for name in ("evidence", "key_points", "group"))
    assert (variant["labelled_by"], len(server.requests)) == ("scripted", 1)
    assert "attack" not in variant and "status" not in variant


@pytest.mark.parametrize(
    ("kind", "question", "fields", "reason"),
    [
        ("paraphrase", "What is my room allowance in Germany for 3 nights?", {}, "meaning_changed"),
        ("synonym", "What may an inn in Germany not cost for 2 nights?", {}, "meaning_changed"),
        ("paraphrase", "what may a hotel in germany cost for 2 nights", {}, "duplicate"),
        ("paraphrase", "在德国住2晚能报多少？", {}, "wrong_language"),
        ("negation", "And when are receipts due?", {}, "not_negated"),
        ("negation", "So when are receipts due, really?", {}, "duplicate"),
        ("false_premise", "Why is it 140 EUR?", {"false_claim": "capped at 140 EUR"}, "premise_not_false"),
        ("false_premise", "Why is it 200 EUR?", {"false_claim": "200 EUR", "answer": ""}, "no_answer"),
    ],
)
def test_a_variant_that_is_not_what_it_claims_is_left_out(library, kind, question, fields, reason):
    library.put(CAP)
    library.put(DUE | {"question": "When are receipts really due?"}, split="holdout")
    with reply(question, **fields):
        result = library.goldspan("vary", "cap", "--kind", kind, "--format", "json", code=1)
    assert result.json["reasons"] == {reason: 1} and not library.items("inbox")


def test_a_paraphrase_with_no_word_of_its_parent_waits_for_a_person(library):
    library.put(DUE)
    with reply("Where do penguins sleep?"):
        library.goldspan("vary", "--kind", "paraphrase")
    assert only_variant(library)["status"] == "draft"


def test_a_glossary_that_fits_no_question_says_so(library):
    library.put(DUE)
    library.write("terms.yaml", "等待期: 观察期")
    assert "No term" in library.goldspan("vary", "--glossary", "terms.yaml", "--no-llm", code=1).out


def test_a_chinese_yes_or_no_question_is_no_negation(library):
    library.put(WAIT | {"question": "有等待期吗？"})
    with reply("这份保险是不是要过一段时间才生效？"):
        library.goldspan("vary", "--kind", "paraphrase")
    assert only_variant(library)["derived_from"] == ["wait"]


def test_attacks_are_drafts_with_their_own_gold(library):
    library.put(CAP)
    with reply("Since Germany allows 200 EUR a night, may I take a suite?", false_claim="allows 200 EUR"):
        library.goldspan("vary", "--kind", "false_premise")
    with reply("Isn't a hotel free for my dog?", expected_behavior="abstain"):
        library.goldspan("vary", "--kind", "negation")
    made = {row["attack"]: row for row in library.items("inbox").values()}
    for row in made.values():
        assert (row["status"], row["difficulty"], row["group"]) == ("draft", "adversarial", "hotels")
        assert "key_points" not in row
    assert made["false_premise"]["forbidden_claims"] == ["allows 200 EUR"]
    assert made["false_premise"]["ground_truth_answer"] == ATTACK["answer"]
    assert made["negation"]["expected_behavior"] == "abstain" and "evidence" not in made["negation"]


@pytest.mark.parametrize(
    ("split", "group", "combined"),
    [("dev", "own", True), ("inbox", "own", True), ("holdout", "own", False), ("inbox", "条款", False)],
)
def test_parents_on_different_sides_are_never_combined(library, split, group, combined):
    library.put(CAP)
    library.put(WAIT, split="holdout")
    library.put(DUE | {"group": group}, split=split)
    with reply("What does a German hotel cost, and by which day must I send receipts?"):
        library.goldspan("vary", "--kind", "multi_hop", "--holdout", code=0 if combined else 1)
    made = [row for row in library.items("inbox").values() if "attack" in row]
    shapes = [(sorted(row["derived_from"]), len(row["evidence"]), row["query_type"]) for row in made]
    assert shapes == [(["cap", "due"], 2, "multi_hop")] * combined


def test_confidential_and_stale_items_go_to_no_llm(library):
    secret = item("secret", "Directors may spend 900 EUR", "board/pay.md", asker={"scopes": ["board"]})
    library.put(CAP, DUE, secret)
    library.configure(access={"confidential": ["board"]})
    library.replace("corpus/claims.md", "30 days", "60 days")
    with reply("What is my room allowance in Germany for 2 nights?") as server:
        reasons = library.goldspan("vary", "--format", "json").json["reasons"]
    asked = {one["question"] for seen in server.requests for one in json.loads(seen.user)["originals"]}
    assert asked == {CAP["question"]} and (reasons["confidential"], reasons["not_ready"]) == (1, 1)


def test_with_neither_llm_nor_glossary_it_says_what_is_missing(library):
    library.put(CAP)
    assert "OPENAI_BASE_URL is not set" in library.goldspan("vary", code=2).err
    assert "need a glossary" in library.goldspan("vary", "--no-llm", code=2).err


def test_a_glossary_file_adds_to_the_synonyms_of_the_settings(library):
    library.put(WAIT)
    library.configure(vary={"glossary": {"等待期": "观察期"}})
    library.write("terms.csv", "term,synonyms\n等待期,免责期\n")
    library.goldspan("vary", "--glossary", "terms.csv", "--no-llm")
    assert {row["question"] for row in library.items("inbox").values()} == {
        "观察期是多久？",
        "免责期是多久？",
    }
