import json

import pytest

from tests.features.evaluate.scored import span


@pytest.fixture
def held(desk):
    desk.write("testsets/main/holdout.jsonl", desk.read("testsets/main/dev.jsonl"))
    desk.write("testsets/main/dev.jsonl", "")
    desk.run_file(form=span)
    return desk


def uses(desk):
    return [json.loads(path.read_text()) for path in (desk.root / "testsets/main/holdout_uses").glob("*")]


def test_only_on_request_and_only_once_locked(held):
    assert "no ready item" in held.goldspan("score", "run.jsonl", code=2).err
    for command in (["run"], ["score", "run.jsonl"]):
        assert "goldspan lock" in held.goldspan(*command, "--split", "holdout", code=2).err
    assert not uses(held)


def test_each_use_is_logged_with_what_differs_from_the_release(held):
    held.commit()
    held.goldspan("lock", "v1")
    held.commit()
    assert held.score("--split", "holdout", form=span)["holdout"] == {"release": "v1", "differences": []}
    held.write("corpus/new.md", "Something new.")
    held.configure(chunking={"size": 50})
    differences = held.score("--split", "holdout", form=span)["holdout"]["differences"]
    assert differences == ["corpus/new.md was added", "chunking.size was 70, and is 50"]
    assert [(use["release"], use["by"]) for use in uses(held)] == [("v1", "tester <tester@example.org>")] * 2
    assert "holdout_uses" in held.git("status", "--short")

    held.replace("testsets/main/holdout.jsonl", "140 EUR a night.", "Anything.")
    assert (
        "differs from `v1` in 1 item" in held.goldspan("score", "run.jsonl", "--split", "holdout", code=2).err
    )
    assert len(uses(held)) == 2
