import pytest

import goldspan
from tests.features.review.team import raise_cap, review
from tests.repository import item


def test_the_stage_counts_what_waits_and_succeeds(team):
    team.put(item("draft", status="draft"), split="inbox")
    raise_cap(team)
    team.resolve()
    said = str(goldspan.push_review(team.root))
    assert said.startswith("2 items wait") and "ARGILLA_API_URL" in said
    assert review(team, "push").out == said + "\n"


@pytest.mark.parametrize("url", ["", "no-scheme", "http://127.0.0.1:port"])
def test_pull_needs_an_address(team, monkeypatch, url):
    monkeypatch.setenv("ARGILLA_API_URL", url)
    monkeypatch.setenv("ARGILLA_API_KEY", "key")
    [line] = review(team, "pull", code=2).err.splitlines()
    assert "ARGILLA_API_URL" in line
