"""What only Argilla has: its keys, its roles and the picture in the docs."""

import os
import uuid

import pytest

from tests.features.review.team import HOTEL, raise_cap, review
from tests.repository import item

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("argilla")]


@pytest.fixture
def site(argilla_site):
    return argilla_site


def test_an_admins_key_serves_in_their_own_workspace(team, site, monkeypatch):
    account = {"username": f"admin-{uuid.uuid4().hex[:8]}", "first_name": "admin", "role": "admin"}
    admin = site.call("POST", "/users", account | {"password": uuid.uuid4().hex})
    monkeypatch.setenv("ARGILLA_API_KEY", admin["api_key"])
    raise_cap(team)
    assert "shows this key no workspace" in review(team, "push", code=2).err
    site.call("POST", f"/workspaces/{site.id}/users", {"user_id": admin["id"]})
    review(team, "push")
    site.answer("annotator1", "hotel", "C1", quotes="Words that are nowhere.")
    assert "annotator1 does not count" in review(team, "pull").out
    review(team, "push")


def test_a_draft_from_the_page_is_no_answer(team, site):
    fields = {"ground_truth_answer": "Up to 140 EUR a night.", "key_points": ["140 EUR"]}
    team.put(item("hotel", HOTEL, question="How expensive may my room in Leipzig be?", **fields))
    raise_cap(team, 140, 155)
    review(team, "push")
    with site.page("annotator1", *site.records()) as form:
        for words in ("C1", "Answer", "No"):
            form.choose(words)
        if picture := os.environ.get("GOLDSPAN_SCREENSHOT"):
            form.page.screenshot(path=picture, animations="disabled")
        form.submit("Save as draft")
    assert [response.status for response in site.records()[0].responses] == ["draft"]
    assert review(team, "pull", "--format", "json").json["stored"] == 0


def test_a_wrong_key_or_a_stopped_server_is_one_line_and_labels_survive(team, site, server, monkeypatch):
    raise_cap(team)
    review(team, "push")
    site.answer("annotator1", "hotel", "C1")
    before = team.snapshot()
    for key in ("wrong", site.keys["annotator1"]):
        with monkeypatch.context() as patch:
            patch.setenv("ARGILLA_API_KEY", key)
            [line] = review(team, "pull", code=2).err.splitlines()
        assert server.url in line and key not in line
    server.stop()
    try:
        [line] = review(team, "pull", code=2).err.splitlines()
    finally:
        server.start()
    assert server.url in line and team.snapshot() == before
    site.answer("annotator2", "hotel", "C1")
    assert review(team, "pull", "--format", "json").json["waiting"] == {"apply": 1}
