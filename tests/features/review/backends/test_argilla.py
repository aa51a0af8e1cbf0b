"""What only Argilla has: its keys, its roles and the picture in the docs."""

import os
import uuid

import httpx
import pytest

from tests.features.review.team import HOTEL, raise_cap, review
from tests.repository import item

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("argilla")]


@pytest.fixture
def site(argilla_site):
    return argilla_site


@pytest.fixture
def sdk(server):
    from argilla import Argilla

    return Argilla(server.url, server.key)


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


def test_setup_makes_the_workspace_and_accounts_that_can_log_in(team, site, server, sdk, monkeypatch):
    name = f"new-{uuid.uuid4().hex[:8]}"
    team.configure(review={"workspace": name, "roster": {"a": {"argilla": name}, "b": {"argilla": "expert"}}})
    made, known, _ = review(team, "setup").out.splitlines()
    login = {"username": name, "password": made.split()[-1]}
    assert httpx.post(f"{server.url}/api/v1/token", data=login, trust_env=False).is_success
    assert known.endswith("was there already") and "password" not in review(team, "setup").out
    workspace = sdk.workspaces(name)
    assert {user.username for user in workspace.users} == {name, "expert"}
    monkeypatch.setenv("ARGILLA_API_KEY", site.keys["expert"])
    assert "only an owner" in review(team, "setup", code=2).err


def test_argillas_sdk_opens_our_datasets(team, site, sdk):
    raise_cap(team)
    [name] = review(team, "push", "--format", "json").json["added"]
    site.answer("annotator1", "hotel", "C1")
    dataset = sdk.datasets(name, workspace=site.workspace)
    [record] = dataset.records(with_responses=True, with_suggestions=True)
    assert dataset.distribution.min_submitted == 2 and "150" in record.fields["change"]
    assert (record.metadata["item_id"], record.responses["passages"][0].value) == ("hotel", ["C1"])
    assert record.suggestions["new_answer"].value == "Up to 150 EUR."
