"""What annotators are shown and told, and what becomes of what they write."""

import re

from goldspan.core.model.progress import no_progress
from goldspan.features.review.backend import NewRecord
from goldspan.features.review.forms.form import task_form
from goldspan.features.review.forms.rich_text import plain
from goldspan.features.review.forms.ticket import Ticket
from tests.features.review.backends.memory import MemorySite
from tests.features.review.team import (
    HOTEL,
    RAIL,
    REVIEWS,
    TAXI,
    furnish,
    prelabel,
    queue,
    quotes,
    raise_cap,
    review,
)
from tests.features.review.test_causes import everywhere, handbook
from tests.repository import item

BOTH = ("annotator1", "annotator2")
WAITING = "主险的等待期为30天，附加门诊险的等待期为7天。"


def settle(team, site, item_id, *ticks, **values):
    for user in BOTH:
        site.answer(user, item_id, *ticks, **values)
    review(team, "pull")
    return review(team, "apply").out


def change_waiting_period(team):
    team.write("corpus/terms.md", f"# 等待期\n\n{WAITING}\n")
    fields = {
        "question": "等待期有多长？",
        "history": [{"role": "user", "content": "我想投保。"}],
        "ground_truth_answer": "主险30天，附加门诊险7天。",
        "key_points": ["30天", "7天"],
        "forbidden_claims": ["没有等待期"],
    }
    team.put(item("wait", WAITING, "terms.md", **fields))
    team.replace("corpus/terms.md", "30天", "90天")


def test_the_boxes_start_with_the_proposal_and_the_outdated_answer_then_fails(team, site):
    change_waiting_period(team)
    review(team, "push")
    proposal = {
        "new_answer": "主险90天，附加门诊险7天。",
        "key_points": "90天\n7天",
        "forbidden_claims": "没有等待期",
    }
    assert site.boxes(site.records("wait")[0]) == proposal
    site.answer("annotator1", "wait", "C1")
    site.answer("annotator2", "wait", "C1", holds="no", new_answer="主险九十天，附加门诊险七天")
    review(team, "pull")
    review(team, "apply")
    assert re.fullmatch("(90|九十)天", team.items()["wait"]["key_points"][0])
    team.resolve()
    for answer, passes in {"主险30天，附加门诊险7天。": False, "门诊7天，主险要等90天。": True}.items():
        run = team.write_rows("run.jsonl", [{"id": "wait", "answer": answer, "retrieved": []}])
        rows = team.goldspan("score", run, "--format", "json").json["items"]
        assert next(row["metrics"]["key_points"] == 1 for row in rows if row["id"] == "wait") is passes


def test_claims_can_be_edited_and_a_proposal_can_be_declined(team, site):
    change_waiting_period(team)
    raise_cap(team)
    review(team, "push")
    settle(team, site, "wait", "C1", key_points="90天 / 三个月", forbidden_claims="-")
    made = team.items()["wait"]
    assert made["key_points"] == [{"any_of": ["90天", "三个月"]}] and "forbidden_claims" not in made
    assert "still says 140 EUR" in settle(team, site, "hotel", "C1", holds="yes")


def test_each_task_is_wholly_in_its_own_language(team, site):
    raise_cap(team)
    review(team, "push")
    change_waiting_period(team)
    review(team, "push")
    site.answer("annotator1", "wait", "C1", note="见第三条")
    site.answer("annotator2", "wait", "C1", behavior="clarify")
    [dataset] = review(team, "push", "--format", "json").json["added"]
    [record] = site.records("wait", "arbitration")
    shown = [*site.shown(record).values(), *(w for options in site.asked(record).values() for w in options)]
    text = re.sub(r"<[^>]*>|&gt;|terms\.md|annotator\d\S*", "", " ".join(shown))
    assert not re.findall("[a-z]{2,}", text) and "见第三条" in text and "追问" in text
    assert dataset.endswith("变更-仲裁") and "Ask back" in site.asked(site.records("hotel")[0])["behavior"]


def test_a_form_offers_only_the_passages_that_its_record_has(team, site):
    prelabel(team, "q")
    raise_cap(team)
    review(team, "push")
    assert site.asked(site.records("hotel")[0])["passages"] == ["C1", "None of these"]


def test_an_outdated_record_is_marked_and_its_answers_are_named(team, site):
    raise_cap(team)
    review(team, "push")
    raise_cap(team, 150, 160)
    review(team, "push")
    old, new = site.records("hotel")
    assert old.notice.startswith("Skip this record") and not new.notice
    site.respond("annotator1", old, {"behavior": "answer", "passages": ["C1"]})
    assert re.search("hotel: the response of annotator1.* has changed", review(team, "pull").out)
    raise_cap(team, 160, 150)
    review(team, "push")
    assert [bool(record.notice) for record in site.records("hotel")] == [False, True]
    # A branch without the edit cannot tell whether somebody else needs the record.
    raise_cap(team, 150, 140)
    assert review(team, "push", "--format", "json").json["notices"] == 0


def test_a_refused_answer_is_explained_until_it_is_mended(team, site):
    change_waiting_period(team)
    review(team, "push")
    site.answer("annotator1", "wait", "C1", quotes="资料里没有这句话")
    site.answer("annotator2", "wait", "C1")
    review(team, "push")
    notices = [record.notice for record in site.records("wait")]
    assert len(notices) == 2 and all("annotator1" in one and "请逐字复制" in one for one in notices)
    site.answer("annotator1", "wait", "C1")
    review(team, "push")
    assert [record.notice for record in site.records("wait")] == ["", ""]


def test_an_answer_after_apply_is_named(team, site):
    raise_cap(team)
    review(team, "push")
    settle(team, site, "hotel", "C1")
    site.answer("annotator1", "hotel", "C1", new_answer="Something else.")
    assert re.search("hotel: the response of annotator1.* settled before", review(team, "pull").out)


def test_a_change_of_behaviour_is_shown_and_keeps_an_answer_that_holds(team, site):
    team.put(item("which", HOTEL, expected_behavior="clarify"))
    raise_cap(team)
    review(team, "push")
    assert site.shown(site.records("which")[0])["expected"] == "Ask back"
    settle(team, site, "which", "C1", holds="yes")
    made = team.items()["which"]
    assert (made.get("expected_behavior", "answer"), made["ground_truth_answer"]) == ("answer", "As stated.")


def test_no_tick_is_needed_to_quote_or_retire_and_no_answer_counts_in_no_agreement(team, site):
    drafts = ({"id": name, "question": f"{name}?", "status": "draft"} for name in "pq")
    team.put(*drafts, split="inbox")
    review(team, "push")
    site.answer("annotator1", "p", quotes=RAIL, holds="yes")
    site.answer("annotator2", "p", quotes=RAIL, holds="no")
    settle(team, site, "q", behavior="retire")
    assert quotes(team, "p", "inbox") == [RAIL] and team.items("inbox")["q"]["status"] == "retired"
    [batch] = review(team, "agreement", "--format", "json").json["batches"]
    assert batch["questions"]["answer"]["alpha"] is None


def test_an_expert_who_gives_no_new_answer_is_asked_again(team, site):
    raise_cap(team)
    review(team, "push")
    settle(team, site, "hotel", "C1")
    review(team, "audit")
    site.answer("expert", "hotel", "C1", layer="audit", holds="no", note="Per night!")
    assert "no other is given" in review(team, "pull").out
    assert review(team, "audit", "--format", "json").json["state"] == "waiting"
    review(team, "push")
    again = site.records("hotel", "audit")[-1]
    assert "no other is given" in again.notice and "Per night!" in site.shown(again)["dispute"]
    site.answer("expert", "hotel", "C1", layer="audit", new_answer="150 EUR per night, with breakfast.")
    review(team, "pull")
    review(team, "audit", code=1)
    review(team, "apply")
    assert team.items()["hotel"]["ground_truth_answer"] == "150 EUR per night, with breakfast."


def test_a_spot_check_is_blind_and_measures_the_judge(team, site):
    prelabel(team, "q", "spot_check", accepted=[RAIL])
    review(team, "push")
    shown = site.shown(site.records("q")[0])
    marked = [re.search("(?i)<mark[^>]*>(.*?)</mark>", shown[name])[1] for name in ("c1", "c2", "c3")]
    assert marked == [HOTEL, TAXI, RAIL] and "judge" not in str(shown)
    assert "judge-1: 100.0%" in settle(team, site, "q", "C3")


def test_leads_are_adopted_or_dismissed(team, site):
    asked = {"question": "Is parking at the airport paid for?", "expected_behavior": "abstain"}
    team.put({"id": "parking", **asked}, {"id": "again", **asked})
    parking = "Parking at the airport is paid for up to 5 days."
    team.write("corpus/news.md", f"# News\n\n{parking}\n")
    review(team, "push")
    assert "C1 is new" in site.shown(site.records("parking")[0])["change"]
    settle(team, site, "parking", "C1", new_answer="Yes, for up to 5 days.")
    settle(team, site, "again", "none", behavior="abstain")
    assert (quotes(team, "parking"), quotes(team, "again"), queue(team)) == ([parking], [], {})


def test_new_text_can_become_an_alternative(team, site):
    first = "Rail journeys over four hours may be booked in first class."
    team.write("corpus/rail.md", f"# Trains\n\n{first}\n")
    team.put(item("long", first, "rail.md", question="Can I go first class by train?"))
    team.write("corpus/faq.md", "# Rail\n\nTake the train in first class when journeys last for hours.\n")
    review(team, "push")
    settle(team, site, "long", "C1", "C2", alternative_to="C1")
    [entry] = team.items()["long"]["evidence"]
    assert [one["doc_id"] for one in entry["alternatives"]] == ["faq.md"]


def test_a_rename_is_one_record_and_an_item_can_be_set_apart(repo, site):
    repo.configure(review=site.settings)
    everywhere(handbook(repo), "TTS", "DSO")
    review(repo, "push")
    [record] = site.records()
    assert "Who at DSO handles leave?" in site.shown(record)["question"]
    apart = next(str(one.number) for one in record.ticket.shared if one.item_id == "leave-desk")
    site.respond("annotator1", record, {"accept": "yes", "apart": [apart]})
    review(repo, "push")
    site.respond("annotator2", record, {"accept": "yes"})
    assert "does not count" not in review(repo, "pull").out
    review(repo, "apply")
    assert list(queue(repo)) == ["leave-desk"] and len(site.records()) == 2
    assert repo.items()["travel-desk"]["key_points"] == ["DSO travel desk"]
    site.answer("annotator1", "leave-desk", "C1")
    review(repo, "pull")
    review(repo, "apply")
    assert queue(repo) == {} and repo.items()["leave-desk"]["question"] == "Who at DSO handles leave?"


def test_confidential_text_is_no_candidate_and_no_note(team, site):
    secret = "Directors may book rail tickets in first class and keep all the bonus miles."
    team.write("corpus/board/pay.md", f"{secret}\n")
    team.configure(access={"scopes": {"board/**": ["board"]}, "confidential": ["board"]})
    team.put(item("class", RAIL, question="Which class of rail tickets?", asker={"scopes": ["board"]}))
    team.replace("corpus/policy.md", RAIL, "Ask your manager.")
    raise_cap(team)
    assert "bonus miles" in review(team, "list", "class").out
    team.configure(review={"people": {"edited": 2}})
    review(team, "decide", "hotel", "--accept", "--note", secret)
    assert review(team, "push", "--format", "json").json["terminal_only"] == ["hotel"]
    assert "bonus miles" not in str(site.shown(*site.records("class")))


def test_a_switch_of_platform_loses_no_judgment(repo, memory_site, monkeypatch):
    team, site = furnish(repo), memory_site
    prelabel(team, "q")
    raise_cap(team)
    review(team, "push")
    site.answer("annotator1", "hotel", "C1")
    review(team, "pull")
    site.answer("annotator1", "q", "C3")

    new = MemorySite(monkeypatch, "other")
    new.choose(monkeypatch)
    review(team, "push")
    assert all("annotator1" in new.shown(record)["dispute"] for record in new.records())
    with site.down():
        assert "cannot be reached" in review(team, "pull").out
    new.answer("annotator2", "hotel", "C1")
    new.answer("annotator2", "q", "C3")
    assert "to `review.roster`" in review(team, "pull").out
    review(team, "apply")
    assert queue(team) == {} and sum(row["event"] == "label" for row in team.rows(REVIEWS)) == 4


def test_records_and_reviews_of_the_first_release_still_count(team, site):
    raise_cap(team)
    review(team, "push")
    [sent] = site.records()
    first = sent.ticket.model_dump(include={n for n, f in Ticket.model_fields.items() if f.is_required()})
    row = {name: first[name] for name in ("item_id", "kind", "seen", "batch", "passages")}
    stored = {"event": "label", "by": "ann", "at": "2026-01-05T09:00:00Z", "response": "r1"}
    team.write_rows(
        REVIEWS, [row | stored | {"label": {"cited": [1], "answer_holds": False, "answer": "150 EUR"}}]
    )
    with site.backend() as backend:
        backend.withdraw([sent])
        old = NewRecord(sent.external_id, Ticket(**first), {"question": plain("What about hotel?")})
        backend.add("old", task_form("en", 3), 2, [old], no_progress)
    assert review(team, "push", "--format", "json").json["added"] == {}
    site.answer("annotator2", "hotel", "C1", holds="no", new_answer="150 EUR.")
    review(team, "pull")
    review(team, "apply")
    assert team.items()["hotel"]["key_points"] == [{"amount": 150, "unit": "EUR"}]
