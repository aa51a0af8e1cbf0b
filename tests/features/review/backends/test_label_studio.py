"""What only Label Studio has: its tokens, marked words, and the freedoms of the open-source edition."""

import uuid
from dataclasses import replace
from unittest import mock

import psutil
import pytest

from goldspan.features.review.backend import Login
from goldspan.features.review.forms.form import task_form
from goldspan.features.review.forms.rich_text import plain
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.label_studio import api
from goldspan.features.review.label_studio.api import LabelStudioApi
from tests.features.review.backends.label_studio_site import session_of
from tests.features.review.backends.test_contract import add, new
from tests.features.review.team import quotes, raise_cap, review
from tests.repository import item

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("label_studio")]


@pytest.fixture
def site(label_studio_site):
    return label_studio_site


def test_both_kinds_of_token_serve_and_a_wrong_one_is_one_line(team, site, monkeypatch):
    raise_cap(team)
    review(team, "push")
    site.answer("annotator1", "hotel", "C1")
    personal = site.call("POST", "/token/", by="arbiter")["token"]
    for wrong in ("wrong", personal[:-8] + "x" * 8):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", wrong)
        [line] = review(team, "pull", code=2).err.splitlines()
        assert "refused the key" in line and wrong not in line
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", personal)
    monkeypatch.setattr(api, "_RENEW_SECONDS", 0)
    assert review(team, "pull", "--format", "json").json["stored"] == 1


def test_marked_words_keep_their_place_after_emoji_and_rare_characters(team, site):
    passage = "🚀🚀 𠮷野家 pays 30 EUR.\r\n👩‍👩‍👧 𠮷野家 pays 30 EUR on day 1."
    (team.root / "corpus/meals.txt").write_bytes(f"😀 Meals\r\n\r\n{passage}\r\n".encode())
    team.configure(review={"people": {"edited": 1}})
    answers = {"meal": "30 EUR.", "snack": "It pays 30 EUR."}
    for name, answer in answers.items():
        team.put(item(name, passage.replace("\r", ""), "meals.txt", ground_truth_answer=answer))
    team.replace("corpus/meals.txt", "day 1", "day 2")
    review(team, "push")
    with site.page("annotator1", site.records()[0]) as page:
        # The second task follows in the same page, and must keep nothing of the first.
        for name, words in [("meal", "𠮷野家 pays 30"), ("snack", "👩‍👩‍👧 𠮷")]:
            page.page.get_by_text(f"What about {name}?").first.wait_for()
            assert (page.box(WORDING["en"]["ask.new_answer"]), page.box("Note")) == (answers[name], "")
            assert "Earlier labels" not in page.text()
            for choice in ("C1", "Answer", "Yes"):
                page.choose(choice)
            page.write("Note", name)
            page.mark(words)
            page.submit()
    review(team, "pull")
    review(team, "apply")
    [span] = team.items()["meal"]["evidence"]
    assert quotes(team, "snack") == ["👩‍👩‍👧 𠮷"]
    assert span["quote"] == "𠮷野家 pays 30"
    assert span["start_char"] == team.read("corpus/meals.txt").replace("\r", "").rindex("𠮷")


def test_the_stream_shows_no_colleagues_label_and_ends_at_the_overlap(team, site):
    raise_cap(team)
    review(team, "push")
    [record] = site.records()
    site.answer("annotator1", "hotel", "C1", note="Only mine.")
    site.respond("arbiter", record, {}, "discarded")
    offered = site.call("GET", f"/projects/{record.dataset_id}/next/", by="annotator2")
    assert str(offered["id"]) == record.id and "Only mine." not in str(offered)
    site.answer("annotator2", "hotel", "C1")
    with pytest.raises(AssertionError, match="no tasks"):
        site.call("GET", f"/projects/{record.dataset_id}/next/", by="expert")


def test_one_account_cannot_give_two_labels(team, site):
    raise_cap(team)
    review(team, "push")
    [record] = site.records()
    site.answer("annotator1", "hotel", "C1")
    [first] = site.task(record)["annotations"]
    site.call("POST", f"/tasks/{record.id}/annotations/", {"result": first["result"]}, "annotator1")
    assert len(site.records()[0].responses) == 1
    site.answer("annotator2", "hotel", behavior="abstain")
    theirs = max(one["id"] for one in site.task(record)["annotations"])
    site.call("PATCH", f"/annotations/{theirs}/", {"result": first["result"]}, "annotator1")
    pulled = review(team, "pull", "--format", "json").json
    assert pulled["waiting"] == {"label": 1}
    assert [one["reason"] for one in pulled["uncounted"]] == ["it changes a colleague's response"]
    assert sum(review(team, "push", "--format", "json").json["added"].values()) == 1


def test_a_late_call_of_a_killed_push_doubles_nothing(site):
    call = LabelStudioApi.call

    def twice(connection, method, path, *arguments, **params):
        if path.endswith("/import"):
            call(connection, method, path, *arguments, **params)
        return call(connection, method, path, *arguments, **params)

    with mock.patch.object(LabelStudioApi, "call", twice):
        add(site, new("a"), new("b"))
    assert [record.ticket.item_id for record in site.records()] == ["a", "b"]


def test_tasks_with_other_passages_share_a_project_and_each_shows_its_own_questions(site):
    words = WORDING["en"]
    forms = {"a": task_form("en", 3, (1,), rewords=True), "b": task_form("en", 1), "c": task_form("en", 0)}
    sent = {name: replace(new(name), sections={"question": plain(f"Task {name}?")}) for name in forms}
    assert len({add(site, sent[name], form=form) for name, form in forms.items()}) == 1
    titles = {words[f"ask.{name}"] for name in ("passages", "alternative_to", "new_question")}
    with site.page("annotator1", site.records()[0]) as page:
        for (name, form), ticks in zip(forms.items(), [["C2", "C3"], [], []], strict=True):
            page.page.locator(".goldspan-shown", has_text=f"Task {name}?").wait_for()
            page.page.locator('input[name="Answer"]').wait_for()
            asked = {one.title for one in form.questions}
            assert {title for title in titles if title in page.text()} == titles & asked
            assert page.page.locator('input[name="C3"]').count() == bool(ticks)
            boxes = sum(one.kind == "text" for one in form.questions)
            assert page.page.locator("textarea:visible").count() == boxes
            for choice in (*ticks, "Answer"):
                page.choose(choice)
            page.submit()
    given = [record.responses[0].values.get("passages") for record in site.records()]
    assert given == [["C2", "C3"], None, None]


def test_long_names_fit_and_a_renamed_project_is_still_ours(team, site):
    raise_cap(team)
    [title] = review(team, "push", "--batch", "b" * 60, "--format", "json").json["added"]
    assert title.startswith("goldspan-main") and title.endswith("-edited")
    [record] = site.records()
    site.call("PATCH", f"/projects/{record.dataset_id}/", {"title": "Hotels", "description": ""})
    assert site.records() == [record]


def test_setup_makes_accounts_that_can_log_in(team, site):
    address = f"{uuid.uuid4().hex[:8]}@example.org"
    roster = {
        "new": {"label_studio": address},
        "old": {"label_studio": site.user("expert").upper()},
        "far": {},
    }
    team.configure(review={"roster": roster})
    made, known, _, lacking = review(team, "setup").out.splitlines()
    assert session_of(site.server.url, Login(address, made.split()[-1]))
    assert known.endswith("was there already") and "far" in lacking
    team.configure(review={"roster": {"bad": {"label_studio": "no address"}}})
    said = review(team, "setup", code=2)
    assert "password" not in said.out and "did not let no address sign up" in said.err


def test_the_local_server_listens_on_loopback_and_loads_no_tracker(site, studio):
    process = psutil.Process(int((studio.data / "label-studio.pid").read_text()))
    assert {one.laddr.ip for one in process.net_connections() if one.status == "LISTEN"} == {"127.0.0.1"}
    assert process.environ()["COLLECT_ANALYTICS"] == "false"
    assert "sentry-cdn" not in site._http.get(f"{studio.url}/user/login/").text
