"""Logs and feedback as Langfuse, Dify and spreadsheets export them."""

import json

import pytest

from goldspan.core.text.fillers import is_small_talk
from tests.features.exchange.samples import write

CAP = "What is the hotel cap?"
SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": CAP}


def inbox(repo):
    return {row["question"]: row for row in repo.items("inbox").values()}


@pytest.mark.parametrize("name", ["traces.csv", "traces.jsonl"])
def test_langfuses_traces_give_their_questions_and_never_a_system_prompt(repo, name):
    inputs = [
        CAP,
        [SYSTEM, USER],
        {"messages": [SYSTEM, USER]},
        {"messages": [{"type": "human", "content": CAP}]},
        {"question": CAP, "role": "agent"},
        {"args": [CAP, "en"], "kwargs": {}},
        {"args": [], "kwargs": {"query": CAP, "top_k": 3}},
        {"user": 7, "page": "home"},
        None,
        json.dumps([SYSTEM, USER])[:-9],
    ]
    cell = json.dumps if name.endswith("csv") else lambda value: value
    rows = [
        {"id": n, "sessionId": n, "input": cell(one), "output": cell("140")} for n, one in enumerate(inputs)
    ]
    write(repo.root / name, rows)
    assert "Left out 3: no question" in repo.goldspan("logs", name).out
    assert {question: row["provenance"]["count"] for question, row in inbox(repo).items()} == {CAP: 7}
    assert "brief" not in repo.read("testsets/main/inbox.jsonl")


def exported(question, rating, comment=""):
    emoji = {"like": "👍", "dislike": "👎"}[rating]
    fields = {"feedback_rating": emoji, "feedback_rating_raw": rating, "feedback_comment": comment}
    return {"conversation_id": question, "user_query": question, "ai_response": "200 EUR", **fields}


def message(question, feedback):
    return {"inputs": {}, "query": question, "answer": "200 EUR", "feedback": feedback}


FEEDBACK = [exported(CAP, "dislike", "too high"), exported("Rail class?", "like")]
DISLIKE = {"rating": "dislike", "content": "too high"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("feedback.csv", FEEDBACK),
        ("feedback.json", {"export_info": {"total_records": 2}, "feedback_data": FEEDBACK}),
        (
            "messages.json",
            {"data": [message(CAP, DISLIKE), message("Rail?", {"rating": "like"}), message("Bus?", None)]},
        ),
        ("messages.jsonl", [message(CAP, [DISLIKE]), message("Rail?", [])]),
        (
            "traces.csv",
            [
                {
                    "input": json.dumps([USER]),
                    "output": '{"answer": "200 EUR"}',
                    "user-feedback": "[0]",
                    "note": "too high",
                },
                {"input": '"Rail?"', "output": '"Second."', "user-feedback": "[1]", "note": ""},
            ],
        ),
    ],
)
def test_only_a_thumbs_down_is_a_bad_case(repo, name, content):
    if isinstance(content, dict):
        repo.write(name, json.dumps(content))
    else:
        write(repo.root / name, content)
    repo.goldspan("badcase", name)
    [(question, row)] = inbox(repo).items()
    [incident] = row["provenance"]["incidents"]
    assert (question, incident["wrong_answer"], incident["comment"]) == (CAP, "200 EUR", "too high")


def test_thumbs_under_an_unknown_heading_stop_the_file_and_no_ratings_are_named(repo):
    repo.write("thumbs.csv", "question,Verdict\nCap?,👎\nRail?,👍\n")
    assert "--column rating=Verdict" in repo.goldspan("badcase", "thumbs.csv", code=2).err
    repo.write("unrated.csv", "question,rating\nBus?,\n")
    assert "not rated" in repo.goldspan("badcase", "unrated.csv").out and not inbox(repo)
    repo.write("plain.csv", "question\nCap?\n")
    assert "every row is a bad case" in repo.goldspan("badcase", "plain.csv").err


@pytest.mark.parametrize("odd", ["N/A", "-", "skipped"])
def test_one_odd_rating_or_count_does_not_stop_the_file(repo, odd):
    repo.write(
        "feedback.csv", f"question,wrong_answer,rating\n{CAP},200,1\nRail?,Second,5\nWho?,Nobody,{odd}\n"
    )
    repo.goldspan("badcase", "feedback.csv")
    assert list(inbox(repo)) == [CAP]
    repo.write("log.csv", f"question,count\nWhich bus?,12\nWhich rail class?,{odd}\n")
    assert "first on line 3" in repo.goldspan("logs", "log.csv").err
    assert inbox(repo)["Which rail class?"]["provenance"]["count"] == 1


def test_greetings_and_totals_are_no_questions(repo):
    repo.write(
        "log.csv", f"question,count\n{CAP},12\nhi,40\nThanks!,9\n你好,3\nTotal?,1\nTotal,65\n合计：,65\n"
    )
    out = repo.goldspan("logs", "log.csv").out
    assert "Left out 3: a greeting or thanks" in out and "Left out 2: a row of totals" in out
    assert set(inbox(repo)) == {CAP, "Total?"}


@pytest.mark.parametrize(
    "asked", ["Hi, what is the cap?", "HIV cover?", "Is a taxi OK?", "你好，等待期多久", "no"]
)
def test_a_question_with_a_greeting_is_a_question(asked):
    assert not is_small_talk(asked)
