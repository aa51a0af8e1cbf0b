import pytest

from goldspan.features.logs.rules.bad_cases import bad_ratings, rating_key
from tests.repository import item

CASE = ("badcase", "--question", "Hotel cap?", "--wrong-answer", "200 EUR", "--ticket", "INC-7")
EVIDENCE = ("--answer", "140 EUR", "--quote", "Lodging is capped at 140 EUR.")


@pytest.fixture
def repo(repo):
    repo.write("corpus/policy.md", "# Travel\n\nLodging is capped at 140 EUR.\n")
    return repo


def only(repo, split="inbox"):
    [row] = repo.items(split).values()
    return row


def test_one_case_with_its_evidence_is_a_ready_regression_item(repo):
    repo.goldspan(*CASE, *EVIDENCE)
    row = only(repo)
    assert (row["data_source"], row["tags"], row.get("status")) == ("bad_case", ["regression"], None)
    assert row["provenance"]["incidents"] == [{"ticket": "INC-7", "wrong_answer": "200 EUR"}]
    assert row["forbidden_claims"] == ["200 EUR"]
    assert row["evidence"][0]["start_char"] == 10
    before = repo.snapshot()
    assert "on record already" in repo.goldspan(*CASE, *EVIDENCE).out
    assert repo.snapshot() == before


def test_a_draft_takes_later_tickets_and_the_answer_that_it_lacked(repo):
    repo.goldspan(*CASE)
    assert only(repo)["status"] == "draft"
    repo.goldspan("badcase", "-q", "hotel cap", "-w", "No.", "--ticket", "INC-8", *EVIDENCE)
    row = only(repo)
    assert [incident["ticket"] for incident in row["provenance"]["incidents"]] == ["INC-7", "INC-8"]
    assert (row["ground_truth_answer"], len(row["evidence"])) == ("140 EUR", 1)
    assert row["forbidden_claims"] == ["200 EUR"]


def test_a_quote_that_is_not_found_is_kept_in_a_draft(repo):
    assert "appears nowhere" in repo.goldspan(*CASE, "-a", "140 EUR", "--quote", "Not there.").out
    assert (only(repo)["status"], only(repo)["unanchored"]) == ("draft", ["Not there."])


def test_what_the_right_answer_says_is_not_forbidden(repo):
    repo.goldspan(*CASE, "--answer", "140 EUR, or €200 at a trade fair")
    assert "forbidden_claims" not in only(repo)


def test_a_dev_item_records_the_case_and_the_holdout_is_left_alone(repo):
    repo.put(item("cap", question="Hotel cap"))
    repo.put(item("meals", question="Meal rate"), split="holdout")
    repo.goldspan(*CASE)
    assert only(repo, "dev")["provenance"]["incidents"][0]["ticket"] == "INC-7"
    before = repo.snapshot()
    assert "in the holdout" in repo.goldspan("badcase", "-q", "Meal rate?").out
    assert repo.snapshot() == before


def test_a_feedback_file_gives_its_complaints_redacted(repo):
    repo.write(
        "feedback.csv",
        "问题,回答,评价,工单号,备注\n"
        "13812345678能改吗,13812345678不能修改,点踩,CALL-2026001,回信a@example.com\n"
        "等待期多久,30天,点赞,,\n"
        "犹豫期多久,15天,,,\n",
    )
    result = repo.goldspan("badcase", "feedback.csv", "--format", "json").json
    assert result["account"]["left_out"] == {"not rated as bad": 1, "not rated": 1}
    assert (only(repo)["question"], only(repo)["status"]) == ("[PHONE_1]能改吗", "draft")
    assert only(repo)["provenance"]["incidents"] == [
        {
            "wrong_answer": "[PHONE_1]不能修改",
            "ticket": "CALL-2026001",
            "comment": "回信[EMAIL_1]",
            "file": "feedback.csv",
            "line": 2,
        }
    ]
    before = repo.snapshot()
    repo.goldspan("badcase", "feedback.csv")
    assert repo.snapshot() == before


def test_a_scale_in_doubt_is_asked_for(repo):
    repo.write_rows("feedback.jsonl", [{"query": f"fee {n}", "rating": n} for n in (1, 2)])
    assert "--bad" in repo.goldspan("badcase", "feedback.jsonl", code=2).err
    repo.goldspan("badcase", "feedback.jsonl", "--bad", 2)
    assert only(repo)["question"] == "fee 2"


def test_a_thumbs_down_column(repo):
    repo.write_rows(
        "feedback.jsonl", [{"query": f"fee {flag}", "thumbs_down": flag} for flag in (True, False)]
    )
    repo.goldspan("badcase", "feedback.jsonl")
    assert only(repo)["question"] == "fee True"


@pytest.mark.parametrize(
    ("ratings", "bad"),
    [
        (["Thumbs Up", "thumbsDown", "thumbs_down"], ["thumbsDown", "thumbs_down"]),
        (["👍", "👎🏽"], ["👎🏽"]),
        (["Up.", "down", "Down."], ["down", "Down."]),
        (["1.0", "0.0"], ["0.0"]),
        (["+1", "0", "-1"], ["-1"]),
        (["1", "2", "3", "5"], ["1", "2"]),
        (["1"], None),
        (["2", "9"], None),
    ],
)
def test_scales(ratings, bad):
    keys = bad_ratings(set(map(rating_key, ratings)))
    assert (keys and [rating for rating in ratings if rating_key(rating) in keys]) == bad


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "or --question"), (["params.yaml", "-q", "fee"], "not both"), (["-q", "?"], "no question")],
)
def test_usage(repo, arguments, message):
    assert message in repo.goldspan("badcase", *arguments, code=2).err
