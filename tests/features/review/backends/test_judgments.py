"""No judgment is lost or misapplied."""

import pytest

import goldspan
from tests.faults.survival import assert_survives
from tests.features.review.team import (
    HOTEL,
    RAIL,
    REVIEWS,
    furnish,
    prelabel,
    queue,
    quotes,
    raise_cap,
    review,
)
from tests.repository import item

BOTH = ("annotator1", "annotator2")


def run(team, *arguments):
    return review(team, *arguments, "--format", "json").json


def added(team, *flags):
    return sum(run(team, "push", *flags)["added"].values())


def test_agreeing_answers_become_spans_and_nothing_happens_twice(team, site):
    prelabel(team, "q")
    assert run(team, "push", "--batch", "first")["added"] == {"goldspan-main-first-label": 1}
    assert added(team) == 0
    for user in BOTH:
        site.answer(
            user, "q", "C1", quotes="140  EUR per night\n\nKeep the invoice.", holds="no", new_answer="140."
        )
    assert run(team, "pull")["stored"] == 2
    pulled = team.snapshot()
    assert (run(team, "pull")["stored"], added(team), team.snapshot()) == (0, 0, pulled)
    review(team, "apply")
    assert quotes(team, "q", "inbox") == ["140 EUR per night", "Keep the invoice."]
    assert team.items("inbox")["q"]["ground_truth_answer"] == "140."
    applied = team.snapshot()
    for command in ("pull", "push", "apply"):
        review(team, command)
    assert (team.snapshot(), len(site.records())) == (applied, 1)

    review(team, "audit")
    [record] = site.records(layer="audit")
    assert site.shown(record)["answer"] == "140." and "invoice" not in site.shown(record)["dispute"]
    site.answer("expert", "q", "C3", layer="audit")
    review(team, "pull")
    review(team, "audit", code=1)
    review(team, "apply")
    assert (added(team), quotes(team, "q", "inbox")) == (0, [RAIL])


def test_a_response_to_changed_text_is_void_and_asked_again(team, site):
    raise_cap(team)
    review(team, "push")
    for user in BOTH:
        site.answer(user, "hotel", "C1", quotes="150 EUR")
    raise_cap(team, 150, 160)
    pulled = run(team, "pull")
    assert (pulled["stored"], pulled["void"], run(team, "apply")["applied"]) == (2, 2, [])
    assert (added(team, "--prune"), len(site.records())) == (1, 2)
    raise_cap(team, 160, 150)
    review(team, "pull")
    review(team, "apply")
    assert quotes(team, "hotel") == ["150 EUR"]


def test_drafts_and_discards_are_not_answers_and_pruning_spares_work(team, site):
    team.replace("corpus/policy.md", "# Policy", "# Rules")
    review(team, "push")
    site.answer("annotator1", "hotel", "C1", status="draft")
    site.answer("annotator1", "rail", "C1")
    site.respond("annotator1", site.records("taxi")[0], {}, "discarded")
    assert run(team, "pull")["stored"] == 1
    site.answer("annotator1", "rail", "C1", status="draft")
    review(team, "pull")
    assert queue(team)["rail"]["labelled"] == [] and len(team.rows(REVIEWS)) == 2
    team.replace("corpus/policy.md", "# Rules", "# Policy")
    assert (run(team, "push")["obsolete"], len(site.records())) == (2, 4)
    assert run(team, "push", "--prune")["withdrawn"] == 2
    assert {record.ticket.item_id for record in site.records()} == {"hotel", "rail"}


def test_senseless_answers_do_not_count_and_the_task_is_asked_again(team, site):
    prelabel(team, "q")
    review(team, "push")
    site.answer("annotator1", "q", "C1", "none")
    site.answer("annotator2", "q", "C1", quotes="Words that are nowhere.")
    pulled = run(team, "pull")
    assert sorted(one["reason"][:12] for one in pulled["uncounted"]) == [
        "it ticks a p",
        "no document ",
    ]
    assert run(team, "pull")["stored"] == 0
    assert added(team) == 1
    for user in BOTH:
        site.answer(user, "q", "none", behavior="abstain")
    review(team, "pull")
    review(team, "apply")
    assert team.items("inbox")["q"]["expected_behavior"] == "abstain"


def test_a_wrong_answer_with_no_new_one_is_named_and_settles_nothing(team, site):
    raise_cap(team)
    review(team, "push")
    for user in BOTH:
        site.answer(user, "hotel", "C1", holds="no", new_answer="")
    assert review(team, "pull").out.count("the answer is called wrong, and no other is given") == 2
    assert run(team, "apply")["applied"] == []


def test_one_person_is_one_person_in_git_and_on_the_server(team, site):
    team.configure(
        review={
            "roster": {
                "ann": {"git": "ann@example.org", site.platform.replace("-", "_"): site.user("annotator1")}
            }
        }
    )
    prelabel(team, "q")
    review(team, "decide", "q", "--cite", "1")
    review(team, "push")
    site.answer("annotator1", "q", "C1")
    review(team, "pull")
    assert (queue(team)["q"]["labelled"], added(team)) == (["ann"], 1)
    site.answer("annotator2", "q", "C2")
    assert added(team) == 1
    site.answer("annotator1", "q", "C1", layer="arbitration")
    assert "nobody arbitrates their own label" in review(team, "pull").out
    assert (run(team, "apply")["applied"], added(team)) == ([], 1)
    site.answer("arbiter", "q", "C3", layer="arbitration")
    review(team, "pull")
    review(team, "apply")
    assert quotes(team, "q", "inbox") == [RAIL]


def test_model_labels_are_confirmed_on_request_and_drafts_need_no_passage(team, site):
    team.configure(review={"people": {"confirm": 1, "label": 1}})
    team.put(item("hotel", HOTEL, labelled_by="a-model"))
    team.put(item("bare", status="draft"), split="inbox")
    assert (added(team), added(team, "--model-labelled"), run(team, "push", "--prune")["withdrawn"]) == (
        1,
        1,
        0,
    )
    site.answer("annotator1", "hotel", "C1")
    site.answer("annotator1", "bare", quotes=RAIL)
    review(team, "pull")
    review(team, "apply")
    assert "labelled_by" not in team.items()["hotel"]
    assert quotes(team, "bare", "inbox") == [RAIL]


def test_confidential_text_stays_off_the_server(team, site):
    team.configure(access={"confidential": ["hr"]})
    for name in ("pay", "gone"):
        team.write(f"corpus/{name}.md", f"The {name} secret is 7 units.\n")
        team.write(f"corpus/{name}.md.meta.json", '{"scopes": ["hr"]}')
        team.put(item(name, f"The {name} secret is 7 units.", f"{name}.md", asker={"scopes": ["hr"]}))
    team.replace("corpus/pay.md", "7", "8")
    for path in team.root.glob("corpus/gone.*"):
        path.unlink()
    raise_cap(team)
    assert run(team, "push")["terminal_only"] == ["gone", "pay"]
    assert [record.ticket.item_id for record in site.records()] == ["hotel"]


def test_a_push_that_is_stopped_after_any_write_resumes(team, site):
    team.put(*(item(f"d{number}", RAIL, status="draft") for number in range(120)), split="inbox")
    for writes in (1, 4, 12, 20, 1):
        with site.failing(writes, SystemExit(9)):
            review(team, "push", code=None)
    review(team, "push")
    records = site.records()
    assert (len(records), len({record.ticket.item_id for record in records})) == (120, 120)
    assert len({record.dataset_id for record in records}) == 1


def test_a_server_that_is_down_changes_nothing_and_stops_repro_only_if_something_waits(team, site):
    with site.down():
        assert str(goldspan.push_review(team.root)).startswith("0 items wait")
    raise_cap(team)
    review(team, "push")
    site.answer("annotator1", "hotel", "C1")
    before = team.snapshot()
    with site.down():
        for command in ("push", "pull"):
            [line] = review(team, command, code=2).err.splitlines()
            assert "cannot be reached" in line
        with pytest.raises(goldspan.InputError):
            goldspan.push_review(team.root)
    assert (team.snapshot(), added(team), run(team, "pull")["stored"]) == (before, 0, 1)


def test_a_pull_survives_a_kill_and_a_full_disk(repo, real_site, tmp_path):
    repo.configure(review=real_site.settings)
    raise_cap(furnish(repo))
    review(repo, "push")
    for user in BOTH:
        real_site.answer(user, "hotel", "C1")
    assert_survives(repo, tmp_path, "pull", ["review", "pull"])
