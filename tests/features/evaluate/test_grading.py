"""Grading by rule, and what the result says of how it was decided."""

import json
from pathlib import Path

import pytest

from goldspan.core.model.item import Item
from goldspan.core.model.replies import without_reasoning
from goldspan.features.evaluate.rules.generation import mark_behavior, mark_content, mark_grounding
from tests.features.evaluate.scored import CAP, NOISE, by_id
from tests.repository import item


def is_graded_rightly(case):
    """A case says whether its reply passes, or else that it shows the behaviour which its item expects."""
    asked, answer = Item(**{"id": "x", "question": "?"} | case["item"]), without_reasoning(case["answer"])
    if "passes" not in case:
        return not mark_behavior(asked, answer, None).faults
    declared = "answer" if asked.expected_behavior == "answer" else None
    faults = mark_behavior(asked, answer, declared).faults + mark_content(asked, answer, 0.5).faults
    return case["passes"] == (not faults)


def test_hard_replies():
    """The cases are model-labelled."""
    lines = Path(__file__).with_name("hard_replies.jsonl").read_text(encoding="utf-8").splitlines()
    assert [case for case in map(json.loads, lines) if not is_graded_rightly(case)] == []


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("<think>140?</think>\n200 EUR.", "200 EUR."),
        ("It may be 140.\n</think>\n\n200 EUR.", "200 EUR."),
        ("<think>a</think><THINKING>b</THINKING>c", "c"),
        ("200 EUR. <think>Or 140?</think>", "200 EUR."),
        ("<think>It is 140, and I was cut off", ""),
        ("It is 140.</think>", ""),
        ("Models write a <think> tag.", "Models write a <think> tag."),
    ],
)
def test_the_reply_is_what_stands_outside_the_reasoning(text, reply):
    assert without_reasoning(text) == reply


def test_reasoning_is_not_graded(desk):
    cap = {"answer": "<think>The passage says 140 EUR, but that may be old.</think>The cap is 200 EUR."}
    pets = {
        "answer": "The passage gives a cap of 140 EUR. It is about hotels.</think>The documents do not say."
    }
    items = by_id(desk.score(cap=cap, pets=pets))
    assert [items[name]["metrics"]["pass"] for name in ("cap", "pets")] == [0, 1]


@pytest.mark.parametrize(
    ("fields", "answer", "passes", "basis"),
    [
        ({"key_points": ["train"]}, "By train.", True, "key_points"),
        (
            {"key_points": ["train"], "forbidden_claims": ["taxi"]},
            "Train or taxi.",
            False,
            "forbidden_claims",
        ),
        ({"ground_truth_answer": "By train."}, "by train", True, "exact_match"),
        ({"ground_truth_answer": "In 30 days."}, "You have thirty days.", True, "amounts"),
        ({"ground_truth_answer": "No, never."}, "No.", True, "yes_or_no"),
        (
            {"ground_truth_answer": "Yes, by train.", "key_points": ["train"]},
            "No, by train.",
            False,
            "yes_or_no",
        ),
        (
            {"ground_truth_answer": "Taxis are paid.", "key_points": ["taxi"]},
            "Taxis are excluded.",
            False,
            "key_points",
        ),
        (
            {"ground_truth_answer": "Taxis are not allowed.", "key_points": ["taxi"]},
            "No taxis.",
            True,
            "key_points",
        ),
        ({"ground_truth_answer": "By train."}, "Take the train.", True, "word_overlap"),
        (
            {"ground_truth_answer": "The Berlin office.", "question": "Which office?"},
            "The Paris office.",
            False,
            "word_overlap",
        ),
        (
            {"ground_truth_answer": "30 days.", "question": "30 days or 90 days?"},
            "90 days.",
            False,
            "amounts",
        ),
        (
            {
                "ground_truth_answer": "Legal approves gifts over $150.",
                "question": "Who approves gifts over $150?",
            },
            "Finance approves gifts over $150.",
            False,
            "word_overlap",
        ),
    ],
)
def test_marks_say_what_decided(fields, answer, passes, basis):
    marks = mark_content(Item(**{"id": "x", "question": "?"} | fields), answer, 0.5)
    assert (not marks.faults, marks.basis) == (passes, basis)


def test_the_summary_counts_passes_that_rest_on_overlap(desk):
    assert "word overlap" not in desk.goldspan("score", desk.run_file()).out
    desk.put(item("canteen", NOISE, question="When is the canteen shut?", ground_truth_answer="On Fridays."))
    rows = [{"id": "canteen", "retrieved": [NOISE], "answer": "Every Friday."}]
    desk.write_rows("one.jsonl", [*desk.rows("run.jsonl"), *rows])
    result = desk.goldspan("score", "one.jsonl", "--format", "json").json
    assert by_id(result)["canteen"]["decided_by"] == "word_overlap"
    assert result["passes_by"]["word_overlap"] == 1
    assert "on word overlap alone" in desk.goldspan("score", "one.jsonl").out


@pytest.mark.parametrize(
    ("answer", "share"),
    [
        ("€140 a night.", 1),
        ("140 EUR, or 420 EUR for 3 nights.", 2 / 3),
        ("140 USD", 0),
        ("It is capped [2].", None),
    ],
)
def test_amounts_are_sought_in_the_passages_and_the_question(answer, share):
    marks = mark_grounding(Item(id="x", question="And for three nights?"), answer, [NOISE, CAP])
    assert marks.metrics.get("grounded_quantities") == share


def test_an_amount_that_was_not_retrieved_fails_no_item(desk):
    metrics = by_id(desk.score(cap={"answer": "140 EUR, so 280 EUR for both."}))["cap"]["metrics"]
    assert (metrics["grounded_quantities"], metrics["pass"]) == (0.5, 1)
