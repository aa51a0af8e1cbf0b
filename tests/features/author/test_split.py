import itertools
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldspan.core.model.entry import Entry
from goldspan.core.model.item import Item
from goldspan.core.splitting.plan import Rules, plan_split
from goldspan.core.splitting.similar import QuestionIndex
from goldspan.features.check.rules.leakage import declared_leaks, question_leaks
from tests.features.check.helpers import INBOX, RECEIPTS, check, found

WORDS = ["".join(letters) for letters in itertools.product("bdfgklmn", "aiou", "kmnprt", "aou")]


def unrelated(count, **fields):
    rng = random.Random(count)
    return [{"id": f"q{n}", "question": " ".join(rng.sample(WORDS, 6)), **fields} for n in range(count)]


def inbox(rows):
    return [Entry(Item(**row), "main", "inbox") for row in rows]


def after(entries, plan):
    sides = dict.fromkeys(plan.dev, "dev") | dict.fromkeys(plan.holdout, "holdout")
    return {e.item.id: Entry(e.item, "main", sides.get(e.item.id, e.split)) for e in entries}


def leaks(entries):
    both = (
        *declared_leaks(entries.values(), (), documents=False),
        *question_leaks(entries, (), all_pairs=True),
    )
    return [problem.finding for problem in both]


@pytest.mark.parametrize("name", ["quora", "lcqmc"])
def test_paraphrases_stay_together(repo, shared_data, name):
    text = (shared_data / f"questions/paraphrases-{name}.tsv").read_text(encoding="utf-8")
    pairs = [line.split("\t") for line in text.splitlines()]
    ids = iter(random.Random(0).sample(range(10**6), 2 * len(pairs)))
    rows = [[{"id": str(next(ids)), "question": question} for question in pair] for pair in pairs]
    repo.write_rows(INBOX, itertools.chain(*rows))
    repo.goldspan("split")
    holdout = repo.items("holdout")
    assert sum((one["id"] in holdout) != (other["id"] in holdout) for one, other in rows) <= 0.03 * len(rows)
    assert len(holdout) / (2 * len(rows)) == pytest.approx(0.2, abs=0.02)
    assert repo.read(INBOX) == ""
    assert not [code for code, _ in found(check(repo)) if code.startswith("leak")]


def test_the_items_that_wait_for_a_locked_holdout_do_not_drain_into_dev(shared_data):
    questions = (
        (shared_data / "questions/paraphrases-quora.tsv").read_text(encoding="utf-8").replace("\t", "\n")
    )
    entries = inbox({"id": f"{n:04}", "question": text} for n, text in enumerate(questions.splitlines()))
    assert len(plan_split(entries, Rules(0.2, locked=True)).waiting) / len(entries) == pytest.approx(
        0.2, abs=0.03
    )


def test_a_log_of_crowded_queries_is_split_with_no_leak(shared_data):
    lines = (shared_data / "questions/bing-queries-2020-01.tsv").read_text(encoding="utf-8").splitlines()
    queries = sorted({line.split("\t")[1] for line in lines})
    entries = inbox({"id": f"{n:04}", "question": query} for n, query in enumerate(queries))
    plan = plan_split(entries, Rules(0.2))
    assert len(plan.holdout) == pytest.approx(0.2 * len(queries), rel=0.1)
    assert leaks(after(entries, plan)) == []


def test_every_stratum_gets_its_share():
    rng, rows = random.Random(1), unrelated(600)
    for row in rows:
        row["difficulty"] = rng.choices(["easy", "medium", "hard", "adversarial"], [10, 5, 2, 1])[0]
        row["data_source"] = rng.choices(["log", "synthetic", "bad_case"], [10, 3, 1])[0]
    holdout = set(plan_split(inbox(rows), Rules(0.2)).holdout)
    assert len(holdout) == 120
    for field in ("difficulty", "data_source"):
        held = Counter(row[field] for row in rows if row["id"] in holdout)
        for value, count in Counter(row[field] for row in rows).items():
            assert abs(held[value] - 0.2 * count) <= 1.5


@pytest.mark.parametrize(
    "questions",
    [
        [f"What is the reimbursement limit for expense category {n}?" for n in range(200)],
        [f"第{n}号条款的等待期是多少天？" for n in range(200)],
        [f"What is the {a} limit for {b} staff?" for a in WORDS[:200:10] for b in WORDS[300:400:10]],
        [" ".join(WORDS[n : n + 8]) for n in range(200)],
    ],
    ids=["numbered", "numbered-zh", "two-slots", "chain"],
)
def test_no_group_swallows_the_set(questions):
    entries = inbox({"id": f"q{n}", "question": question} for n, question in enumerate(questions))
    plan = plan_split(entries, Rules(0.2))
    assert len(plan.holdout) == pytest.approx(40, abs=4)
    assert len(plan.bridges) <= 2
    assert leaks(after(entries, plan)) == []


def test_items_added_one_at_a_time_keep_the_share():
    entries = {}
    for row in unrelated(60):
        listed = [*entries.values(), *inbox([row])]
        entries = after(listed, plan_split(listed, Rules(0.2)))
    assert Counter(entry.split for entry in entries.values())["holdout"] == pytest.approx(12, abs=1)


FEW_WORDS = st.lists(st.sampled_from(WORDS[:80:10] + list("住院门诊")), min_size=1, max_size=5).map(" ".join)
ROWS = st.fixed_dictionaries(
    {"question": FEW_WORDS},
    optional={
        "group": st.sampled_from("abc"),
        "derived_from": st.sampled_from(["0", "1", "2", "gone"]),
        "status": st.sampled_from(["ready", "draft", "retired"]),
    },
)


@given(
    st.lists(st.tuples(ROWS, st.sampled_from(["inbox", "inbox", "dev", "holdout"])), max_size=14),
    st.booleans(),
)
def test_invariants(rows, locked):
    entries = [Entry(Item(id=str(n), **row), "main", split) for n, (row, split) in enumerate(rows)]
    rules = Rules(0.3, locked)
    plan = plan_split(entries, rules)
    ready = [entry.item.id for entry in entries if entry.split == "inbox" and entry.item.status == "ready"]
    assert sorted([*plan.dev, *plan.holdout, *plan.waiting, *(one.id for one in plan.bridges)]) == sorted(
        ready
    )
    assert not (plan.holdout if locked else plan.waiting)
    assert plan_split(reversed(entries), rules) == plan
    placed = after(entries, plan)
    again = plan_split(placed.values(), rules)
    assert (again.dev, again.holdout, again.waiting) == ([], [], plan.waiting)
    assert leaks({entry.item.id: entry for entry in entries}) or not leaks(placed)


@pytest.mark.parametrize(
    ("fields", "side"),
    [
        ({"derived_from": "taxi-night"}, "holdout"),
        ({"group": "advance"}, "dev"),
        ({"question": "Does the firm buy offsets for the carbon that we emit?"}, "holdout"),
        ({"question": "近视做激光手术可以理赔吗"}, "holdout"),
    ],
)
def test_a_new_item_follows_its_relatives(example, fields, side):
    before = {split: example.items(split) for split in ("dev", "holdout")}
    example.put(RECEIPTS | fields, split="inbox")
    assert example.goldspan("split", "--format", "json").json[side] == ["lost-slip"]
    assert all(before[split].items() <= example.items(split).items() for split in before)
    assert example.read(INBOX) == ""
    check(example, code=0)


@pytest.mark.parametrize(
    "fields",
    [
        {"group": "advance", "derived_from": "taxi-night"},
        {"group": "advance", "question": "Are carbon offsets bought for our emissions?"},
        {"question": "Are carbon offsets bought for our emissions? Who owns the frequent-flyer rewards?"},
    ],
)
def test_a_bridge_is_reported_and_the_rest_is_placed(example, fields):
    example.put(
        RECEIPTS | fields, RECEIPTS | {"id": "a-free-one", "question": "Any parking permits?"}, split="inbox"
    )
    (finding,) = example.goldspan("split", "--format", "json", code=1).json["findings"]
    assert (finding["code"], finding["item_id"], finding["file"], finding["line"]) == (
        "bridge",
        "lost-slip",
        INBOX,
        1,
    )
    assert list(example.items("inbox")) == ["lost-slip"]


def test_a_locked_holdout_takes_nothing_until_the_next_release(example):
    example.goldspan("lock", "v1")
    example.commit()
    rows = unrelated(20, expected_behavior="abstain")
    example.put(*rows, split="inbox")
    assert "--next-release" in example.goldspan("split").out
    waiting = example.items("inbox")
    assert len(waiting) == 4
    summary = example.goldspan("check", "--base", "main", "--format", "markdown").out
    assert {row["id"] for row in rows if row["question"] not in summary} == set(waiting)
    before = example.snapshot()
    example.goldspan("split")
    example.goldspan("split", "--next-release", "--dry-run")
    assert example.snapshot() == before
    example.goldspan("split", "--next-release")
    assert waiting.keys() <= example.items("holdout").keys()
    check(example, "--base", "main", code=1)
    example.goldspan("lock", "v2")
    check(example, "--base", "main", code=0)


def test_what_the_policy_calls_a_leak_goes_to_dev(repo):
    rows = unrelated(4)
    rows[0]["created_at"] = "2020-01-01"
    repo.write("tune.txt", rows[1]["question"])
    repo.configure(
        split={"holdout": 1}, check={"leakage": {"cutoff": "2026-01-01", "training_files": ["tune.txt"]}}
    )
    repo.write_rows(INBOX, rows)
    assert repo.goldspan("split", "--format", "json").json["dev"] == ["q0", "q1"]


def test_documents_can_be_kept_on_one_side():
    rows = [
        row | {"evidence": [{"doc_id": f"{n % 10}.md", "quote": "x"}]} for n, row in enumerate(unrelated(100))
    ]
    holdout = plan_split(inbox(rows), Rules(0.2, separate_documents=True)).holdout
    assert set(Counter(key[-1] for key in holdout).values()) == {10}


@pytest.mark.parametrize(
    ("question", "same"),
    [
        ("what can i claim for a HOTEL in Berlin, please", True),
        ("What can I claim for a hotel in Paris?", False),
        ("Which supporting documents must be attached to the completed paper form 13?", False),
        ("请问住院一年最多可以报销多少钱", True),
        ("???", False),
    ],
)
def test_near_equal_questions(question, same):
    known = [
        "What can I claim for a hotel in Berlin?",
        "Which supporting documents must be attached to the completed paper form 12?",
        "住院一年最多能报多少钱？",
        "!!!",
    ]
    assert bool(QuestionIndex(zip("abcd", known, strict=True)).near_equal(question)) is same
