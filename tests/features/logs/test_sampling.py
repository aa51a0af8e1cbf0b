import json
from collections import Counter
from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.features.logs.rules.strata import (
    EntityCounter,
    Size,
    Stratum,
    allocate,
    head_threshold,
    length_of,
)
from tests.repository import item

NAMES_AT_HAND = find_spec("presidio_analyzer") and find_spec("en_core_web_sm")


def sample(repo, rows, *options):
    repo.write_rows("log.jsonl", [{"query": row} if isinstance(row, str) else row for row in rows])
    return repo.goldspan("logs", "log.jsonl", "--format", "json", *options).json


def inbox(repo):
    return {row["question"]: row for row in repo.items("inbox").values()}


def test_repeats_fold_into_drafts_that_keep_their_counts(repo):
    result = sample(
        repo, ["Hotel cap?", "hotel  CAP", "ｈｏｔｅｌ cap!", "C++ fee", "C# fee", "?!", {"user": 1}]
    )
    assert {q: row["provenance"]["count"] for q, row in inbox(repo).items()} == {
        "Hotel cap?": 3,
        "C++ fee": 1,
        "C# fee": 1,
    }
    assert {(row["status"], row["data_source"]) for row in inbox(repo).values()} == {("draft", "log")}
    assert result["account"] == {
        "rows": 7,
        "unread_times": 0,
        "left_out": {"no question": 2},
        "first_lines": {"no question": [6, 7]},
    }


def test_the_tail_is_present_and_a_second_run_adds_nothing(repo):
    rows = ["hotel cap"] * 900 + ["meal rate"] * 80 + [f"fee of plan {n}" for n in range(20)]
    first = sample(repo, rows, "--size", 6)
    assert len(first["added"]) == 6
    assert Counter(row["tags"][0] for row in inbox(repo).values()) == {"head": 1, "tail": 5}
    before = repo.snapshot()
    assert sample(repo, rows, "--size", 6)["known"] == 6
    assert repo.snapshot() == before
    assert len(sample(repo, rows[::-1], "--size", 10)["added"]) == 4


def test_a_question_that_the_testset_has_is_not_added(repo):
    repo.put(item("cap", question="What is the hotel cap?"))
    assert sample(repo, ["what is the hotel cap", "meal rate"])["known"] == 1
    assert list(inbox(repo)) == ["meal rate"]


def test_no_personal_data_reaches_any_file_or_the_screen(repo, tmp_path):
    repo.configure(logs={"patterns": {"policy": r"\bP\d{8}\b"}})
    log = tmp_path / "ops@example.com export.csv"
    log.write_text(
        "session_id,query,answer\n"
        "a@example.com,我的手机１３８１２３４５６７８保单P20260001,已记录13812345678，或致电9472 7916\n"
        "a@example.com,+86 138 1234 5678换成13912345678，不用9472 7916,\n"
        "b,我的手机13700001111保单Ｐ20260002,\n",
        encoding="utf-8",
    )
    shown = repo.goldspan("logs", log, "--size", 5).out + repo.goldspan("logs", log, "--drift").out
    items = inbox(repo)
    assert items["我的手机[PHONE_1]保单[POLICY_1]"]["provenance"]["count"] == 2
    assert (
        items["[PHONE_1]换成[PHONE_3]，不用[PHONE_2]"]["history"][1]["content"]
        == "已记录[PHONE_1]，或致电[PHONE_2]"
    )
    written = b"".join(repo.snapshot(".").values()) + shown.encode()
    assert not [s for s in ("12345678", "５６７８", "20260001", "a@example", "ops@") if s.encode() in written]


def test_turns_get_their_history_in_time_order_and_share_a_group(repo):
    sample(
        repo,
        [
            {"query": "Hotel cap in Paris?", "conversation_id": 1, "time": "2026-01-01 09:00"},
            {"query": "And in Warsaw?", "conversation_id": 2, "time": "2026-01-01 10:01"},
            {"query": "Meal rate in Paris?", "conversation_id": 3},
            {
                "query": "Hotel cap in Paris?",
                "answer": "160",
                "conversation_id": 2,
                "time": "2026-01-01 10:00",
            },
            {"query": "And in Warsaw?", "conversation_id": 3},
        ],
    )
    groups = {}
    for row in repo.items("inbox").values():
        groups.setdefault(row["group"], set()).add(
            (*(t["content"] for t in row.get("history", [])), row["question"])
        )
    assert sorted(map(sorted, groups.values())) == [
        [("Hotel cap in Paris?",), ("Hotel cap in Paris?", "160", "And in Warsaw?")],
        [("Meal rate in Paris?",), ("Meal rate in Paris?", "And in Warsaw?")],
    ]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        (10, 9),
        ("2026-01-13T09:00:00Z", "2026-01-13T10:00:00+08:00"),
        ("13/01/2026 1:00 PM", "13/01/2026 11:00 AM"),
        ("1 Feb 2026 00:01", "2026年1月31日 23:59"),
    ],
)
def test_spellings_of_time(repo, later, earlier):
    sample(repo, [{"query": q, "session": 1, "time": t} for q, t in (("second", later), ("first", earlier))])
    assert inbox(repo)["second"]["history"] == [{"role": "user", "content": "first"}]


def test_a_time_in_doubt_is_reported(repo):
    repo.write("log.csv", "query,session,time,count\nfee,1,01/02/2026,1.2e3")
    assert "in doubt" in repo.goldspan("logs", "log.csv").out
    assert inbox(repo)["fee"]["provenance"]["count"] == 1200


def test_a_ticket_joins_conversations_later_logs_and_bad_cases(repo):
    sample(repo, [{"query": f"fee {n}", "session": n, "ticket": "T-7"} for n in range(2)])
    sample(repo, [{"query": "fee 2", "session": 1}])
    repo.goldspan("badcase", "-q", "fee 3", "--ticket", "t-7")
    assert list(Counter(row["group"] for row in inbox(repo).values()).values()) == [4]


def test_a_question_that_stands_alone_folds_wherever_it_is_asked(repo):
    talks = [["meal rate", "hotel cap", "and why"], ["visa fee", "and why"], ["hotel cap"]]
    sample(repo, [{"query": query, "session": n} for n, talk in enumerate(talks) for query in talk])
    assert len(repo.items("inbox")) == 4
    assert inbox(repo)["hotel cap"]["provenance"]["count"] == 2
    assert "history" not in inbox(repo)["hotel cap"]


TALK = [{"role": "user", "content": "Paris?"}, {"role": "assistant", "content": "160"}]
LAST = {"role": "user", "content": "Warsaw?"}


@pytest.mark.parametrize(
    "rows",
    [
        [{"question": "Warsaw?", "history": TALK}],
        [{"question": "Warsaw?", "history": json.dumps(TALK), "response": {"status": 200}}],
        [{"question": "Warsaw?", "history": [["Paris?", "160"]]}],
        [{"messages": [{"role": "system", "content": "Be brief"}, *TALK, LAST, TALK[1]]}],
        [{"chat_id": "c", **turn} for turn in [*TALK, LAST]],
    ],
)
def test_ways_of_logging_a_conversation(repo, rows):
    sample(repo, rows)
    assert inbox(repo)["Warsaw?"]["history"] == TALK


def test_a_mapping_an_encoding_and_a_count_column(repo):
    repo.write("log.csv", '客户原话;次数\r\n等待期多久;"1,200"\r\n等待期多久？;5\r\n'.encode("gb18030"))
    repo.goldspan("logs", "log.csv", "--column", "question=客户原话", "--encoding", "gb18030")
    assert inbox(repo)["等待期多久"]["provenance"]["count"] == 1205


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"said": "hello"}', "no `question` column"),
        ('{"query": "fine"}\n{"query": ', "log.jsonl:2"),
        ('{"query": "fine", "count": "1.200"}', "not a whole number"),
        ('{"query": "fine", "history": [7]}', "not a list of messages"),
        ("", "contains no questions"),
    ],
)
def test_a_faulty_log_changes_nothing(repo, content, message):
    before = repo.snapshot()
    repo.write("log.jsonl", content)
    assert message in repo.goldspan("logs", "log.jsonl", code=2).err
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"patterns": {"id": "("}}, "not a regular expression"),
        ({"presidio_models": {"en": "absent"}}, "[missing-"),
    ],
)
def test_redaction_that_cannot_run_stops_the_command(repo, settings, message):
    repo.configure(logs=settings)
    assert message in repo.goldspan("logs", repo.write("log.csv", "query\nhello"), code=2).err
    assert inbox(repo) == {}


@pytest.mark.skipif(not NAMES_AT_HAND, reason="needs the presidio extra and en_core_web_sm")
def test_presidio_redacts_names_and_places(repo):
    repo.configure(logs={"presidio_models": {"en": "en_core_web_sm"}})
    sample(
        repo,
        [
            f"My name is {name} and I live at 12 Example Street in London."
            for name in ("John Doe", "Jane Doe")
        ],
    )
    assert (
        inbox(repo)["My name is [NAME_1] and I live at [ADDRESS_1] in [PLACE_1]."]["provenance"]["count"] == 2
    )


def test_strata_of_a_question():
    entities = EntityCounter(["等待期", "visa"])
    levels = {
        "What can I claim?": "none",
        "Hotel cap in New York": "one",
        "Visa for [NAME_1]": "several",
        "advisable": "none",
        "等待期是30天吗": "several",
    }
    assert {question: entities.level(question) for question in levels} == levels
    assert [length_of(q) for q in ("等待期", "等待期内生病能不能赔", "word " * 13)] == [
        "short",
        "medium",
        "long",
    ]
    assert [head_threshold(traffic, 0.8) for traffic in ({1: 50}, {90: 90, 1: 10}, {9: 9, 2: 90})] == [
        2,
        90,
        3,
    ]


STRATA = st.builds(
    Stratum, *map(st.sampled_from, (["short", "long"], ["none"], ["single", "multi"], ["head", "tail"]))
)


@given(
    st.dictionaries(STRATA, st.builds(Size, st.integers(1, 20), st.integers(20, 10**6))), st.integers(1, 60)
)
def test_seats_are_filled_and_only_grow(sizes, total):
    seats = allocate(sizes, total, 0.5)
    assert seats.total() == min(total, sum(size.questions for size in sizes.values()))
    assert all(seats[stratum] <= size.questions for stratum, size in sizes.items())
    assert seats <= allocate(sizes, total + 1, 0.5)
    assert any(s.frequency == "tail" for s in seats) == any(s.frequency == "tail" for s in sizes)
