"""One change is one cause, and one decision."""

from dataclasses import replace

import pytest

from goldspan.core.model.chunk import Place
from goldspan.core.model.evidence import Span
from goldspan.core.model.verdict import Anchor
from goldspan.features.review.forms.page import cause_sections
from goldspan.features.review.listing import load_queue
from goldspan.features.review.rules.causes import span_causes, trace
from goldspan.services.repository.project import Project
from tests.features.review.team import HOTEL, REVIEWS, queue, raise_cap, review
from tests.repository import item

TOPICS = ["travel", "leave", "laptops", "training", "parking", "badges"]


def handbook(repo):
    """Six documents that name TTS in the title, beside the evidence, or in it."""
    items = []
    for number, topic in enumerate(TOPICS):
        inside, beside = f"Requests for {topic} go to the TTS {topic} desk.", f"Keep each {topic} form."
        title = f"TTS {topic}" if number % 2 else f"On {topic}"
        text = f"# {title}\n\n## Asking\n\n{inside}\n\n## Forms\n\nAt TTS, {topic} has a form. {beside}\n"
        repo.write(f"corpus/{topic}.md", text)
        named = {"question": f"Who at TTS handles {topic}?", "ground_truth_answer": f"The TTS {topic} desk."}
        items += [
            item(f"{topic}-desk", inside, f"{topic}.md", **named, key_points=[f"TTS {topic} desk"]),
            item(f"{topic}-form", beside, f"{topic}.md"),
        ]
    repo.put(*items, item("gym", question="Does TTS have a gym?", expected_behavior="abstain"))
    return repo


def everywhere(repo, old, new):
    for path in (repo.root / "corpus").glob("*.md"):
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def causes(repo):
    return review(repo, "list", "--format", "json").json["causes"]


@pytest.mark.parametrize("new", ["DSO", "Digital Service Office", "TTS Cloud", "Tts"])
def test_a_rename_is_one_cause_and_one_decision(repo, new):
    everywhere(handbook(repo), "TTS", new)
    [cause] = causes(repo)
    assert (cause["label"], cause["accepts"]) == (f"TTS became {new}", list(queue(repo)))
    repo.resolve()
    rows = repo.rows("manifests/review_queue.jsonl")
    assert {stale["cause"] for row in rows for stale in row["evidence"]} == set(cause["ids"])
    assert queue(repo, "leave-desk")["leave-desk"]["evidence"][0]["cause"] == cause["ids"][0]
    said = review(repo, "decide", "--cause", *cause["ids"], "--update")
    desk = repo.items()["leave-desk"]
    assert (desk["question"], desk["key_points"]) == (f"Who at {new} handles leave?", [f"{new} leave desk"])
    assert queue(repo) == {} and "1 item still says TTS (gym)" in said.err
    review(repo, "replace", "TTS", new)
    assert repo.items()["gym"]["question"] == f"Does {new} have a gym?"
    repo.goldspan("fmt", "--check")


def test_the_list_folds_a_rename_and_accepting_rewords_nothing(repo):
    everywhere(handbook(repo), "TTS", "DSO")
    text, [cause] = review(repo, "list").out, causes(repo)[0]["ids"]
    assert "TTS became DSO: 12 items" in text and "question:" not in text
    assert "suggested question: Who at {+DSO+}" in review(repo, "list", "--cause", cause).out
    assert "7 items still say TTS" in review(repo, "decide", "--cause", cause, "--accept").err
    assert repo.items()["leave-desk"]["question"] == "Who at TTS handles leave?"


def test_the_walk_settles_a_rename_and_an_audit_undoes_it(repo):
    before = handbook(repo).items()
    everywhere(repo, "TTS", "DSO")
    assert "12 decisions saved, 0 left" in review(repo, "start", typed="g\ny\ny\n").out
    assert not any("TTS" in row["question"] for row in repo.items().values())
    review(repo, "audit", "--size", 4)
    accepted, *wrong = drawn = list(queue(repo))
    review(repo, "decide", accepted, "--accept", by="bob")
    review(repo, "decide", *wrong, "--retire", by="bob")
    assert f"errors: {', '.join(sorted(wrong))}\n" in review(repo, "audit", code=1).out
    assert all(repo.items()[key] == before[key] for key in before.keys() - {*drawn, "gym"})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("go to the DSO leave", "never go to the DSO leave"),
        ("DSO leave desk.\n", "DSO leave desk. This does not apply to interns.\n"),
        ("## Asking", "## Asking until 2020"),
    ],
)
def test_a_change_that_hides_in_a_rename_stays_in_the_queue(repo, old, new):
    everywhere(handbook(repo), "TTS", "DSO")
    repo.replace("corpus/leave.md", old, new)
    [cause] = causes(repo)[0]["ids"]
    said = review(repo, "decide", "--cause", cause, "--update")
    assert list(queue(repo)) == ["leave-desk"] and "another change touches it too" in said.err


def test_names_that_change_places_are_no_rename(repo):
    handbook(repo).write("corpus/chain.md", "# Chain\n\nThe DSO board reports to the TTS board.\n")
    repo.put(item("chain", "The DSO board reports to the TTS board.", "chain.md"))
    everywhere(repo, "TTS", "DSO")
    repo.replace("corpus/chain.md", "The DSO", "The TTS")
    assert "chain" not in causes(repo)[0]["accepts"]


def test_a_year_in_every_title_is_one_cause_and_two_causes_go_together(repo):
    handbook(repo)
    everywhere(repo, "\n\n## Asking", " (2027)\n\n## Asking")
    [year] = causes(repo)
    assert (year["label"], len(year["accepts"])) == ('"2027" was added to headings', 12)
    everywhere(repo, "TTS", "DSO")
    [both] = causes(repo)
    assert set(year["ids"]) < set(both["ids"])
    review(repo, "decide", "--accept", *(f"--cause={cause}" for cause in both["ids"]))
    assert queue(repo) == {}


def test_a_restructured_file_is_one_cause_without_what_changes_an_answer(team):
    team.write(
        "corpus/policy.md",
        "# Policy\n\n## Getting there\n\nRail tickets are second class.\n\n"
        "## Small sums\n\nTaxis are paid after 22:00. Tips are never paid.\n\n## Hotels\n\n"
        "Lodging in Germany is capped at 140 EUR per night. This does not apply in Munich.\n",
    )
    [cause] = causes(team)
    assert (cause["label"], sorted(cause["accepts"])) == (
        "policy.md was restructured",
        ["rail", "taxi", "tips"],
    )
    assert queue(team)["hotel"]["changes_answer"]


def test_a_repeat_of_deleted_evidence_is_not_accepted_with_a_restructuring(team):
    team.replace("corpus/policy.md", "## Trains", "## Railways")
    team.replace(
        "corpus/policy.md", "## Taxis\n\nTaxis are paid after 22:00.", "## Guests\n\nGuests dine with us."
    )
    [cause] = causes(team)
    assert (sorted(cause["items"]), cause["accepts"]) == (["rail", "tips"], ["rail"])


def test_a_chinese_rename_keeps_other_words_whole(repo):
    rules = ["离婚案件由人民法院审理。", "当事人可以向人民法院起诉。", "人民法院收到申请后予以登记。"]
    for number, rule in enumerate(rules):
        repo.write(f"corpus/{number}.md", f"# 规则\n\n{rule}\n")
        repo.put(item(f"q{number}", rule, f"{number}.md", question=f"人民政府和人民法院的第{number}项职责？"))
    everywhere(repo, "人民法院", "审判法院")
    [cause] = causes(repo)
    assert cause["label"] == "人民法院 became 审判法院"
    review(repo, "decide", "--cause", *cause["ids"], "--update")
    assert repo.items()["q1"]["question"] == "人民政府和审判法院的第1项职责？"


def test_the_summary_of_a_pull_request_names_causes_and_keeps_secrets(repo):
    handbook(repo).commit()
    everywhere(repo, "TTS", "DSO")
    said = repo.goldspan("check", "--base", "HEAD", "--format", "markdown", code=None).out
    assert "TTS became DSO" in said and "1 change sends several items to review" in said
    repo.configure(access={"scopes": {"*.md": ["staff"]}})
    assert "DSO" not in repo.goldspan("check", "--base", "HEAD", "--format", "markdown", code=None).out


def test_replacing_leaves_what_waits_or_still_cites_the_old_name(repo):
    handbook(repo).replace("corpus/leave.md", "TTS", "DSO")
    before = repo.snapshot()
    said = review(repo, "replace", "TTS", "DSO", "--dry-run").out
    assert "Would reword 1 item" in said and "they wait in the queue: leave-desk" in said
    assert "their evidence has the old words: badges-desk" in said and repo.snapshot() == before


@pytest.mark.parametrize("how", [["decide", "hotel", "--update"], ["start"]])
def test_a_new_value_is_taken_with_one_key(team, how):
    raise_cap(team)
    assert "suggested answer: Up to {+150+} EUR." in review(team, "list").out
    review(team, *how, typed="u\n")
    hotel = team.items()["hotel"]
    assert (hotel["ground_truth_answer"], hotel["key_points"][0]["amount"]) == ("Up to 150 EUR.", 150)
    assert queue(team) == {} and team.rows(REVIEWS)[0]["label"]["answer"] == "Up to 150 EUR."


def test_an_amount_of_something_else_is_not_suggested(team):
    team.replace("corpus/policy.md", HOTEL, "Offices in Germany close at six.")
    assert "six" not in str(queue(team)["hotel"]["suggested"])


def test_a_reversed_statement_gets_no_suggestion(team):
    team.replace("corpus/policy.md", "is capped at 140", "is not capped at 150")
    assert queue(team)["hotel"]["suggested"] is None
    assert "no update is suggested" in review(team, "decide", "hotel", "--update", code=2).err


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("Lodging in", "Accommodation in", False),
        ("Keep the invoice", "Keep the bill", False),
        ("## Hotels", "## Places to stay", False),
        ("Germany", "France", True),
        ("140 EUR", "140 USD", True),
        ("per night.", "per night, unless a manager agrees.", True),
        ("per night.", "per night. However, fairs are exempt.", True),
        ("Lodging in", "Lodging for staff in", True),
        ("is capped", "may be capped", True),
        ("Lodging in Germany is capped at 140 EUR per night.", "", True),
    ],
)
def test_what_probably_changes_an_answer_is_set_apart(team, old, new, changes):
    team.put(team.items()["hotel"] | {"question": "What is the cap in Germany?"})
    team.replace("corpus/policy.md", old, new)
    team.replace("corpus/policy.md", "## Trains", "## Railways")
    rows = queue(team)
    assert (rows["hotel"]["changes_answer"], rows["rail"]["changes_answer"]) == (changes, False)
    assert next(iter(rows)) == "hotel" and f"why: {rows['hotel']['why']}" in review(team, "list").out


@pytest.mark.parametrize("ending", ["Interns are left out.", "Interns are let in.", ""])
def test_a_rename_covers_a_long_cited_clause_only_if_nothing_else_in_it_changed(repo, ending):
    clause = " ".join(
        f"The TTS office keeps the records of {topic} for as long as they matter." for topic in TOPICS * 2
    )
    text = f"# Terms\n\n## 1. Records\n\n{clause} Interns are left out.\n\n"
    text += "## 2. Asking\n\nAsk as section 1 says.\n"
    handbook(repo).write("corpus/terms.md", text)
    repo.put(item("ask", "Ask as section 1 says.", "terms.md"))
    everywhere(repo, "TTS", "DSO")
    repo.replace("corpus/terms.md", "Interns are left out.", ending)
    assert "ask" in queue(repo) and ("ask" in causes(repo)[0]["accepts"]) == ending.endswith("out.")


def test_a_claim_that_forbids_the_old_name_keeps_it(repo):
    asked = {"question": "Where do I order a laptop?", "ground_truth_answer": "In TTS."}
    handbook(repo).put(
        item("order", "Requests for laptops go to the TTS laptops desk.", "laptops.md", **asked)
    )
    everywhere(repo, "TTS", "DSO")
    said = review(repo, "decide", "--cause", *causes(repo)[0]["ids"], "--update")
    review(repo, "replace", "TTS", "DSO")
    order = repo.items()["order"]
    assert (order["ground_truth_answer"], order["forbidden_claims"]) == ("In DSO.", ["In TTS"])
    assert "order" not in said.err.partition("still")[2]


def test_a_shared_record_gives_the_rename_as_its_example(repo):
    everywhere(handbook(repo), "TTS", "DSO")
    repo.replace("corpus/travel.md", "Keep each travel form", "Keep no travel form")
    waiting = load_queue(Project.open(repo.root), None).waiting
    assert waiting[0].case.item_id == "travel-form"
    sections = cause_sections(waiting, "en")
    assert "DSO" in sections["change"].html and ">no<" in sections["question"].html


def test_a_number_in_han_characters_changes_as_a_whole(repo):
    rules = {"leave": "员工每年享有十天带薪年假。", "trial": "新员工的试用期为二十周。"}
    for name, rule in rules.items():
        repo.write(f"corpus/{name}.md", f"# 规定\n\n{rule}具体办法由人事部解释。\n")
        repo.put(item(name, rule, f"{name}.md"), item(f"{name}-who", "具体办法由人事部解释。", f"{name}.md"))
    everywhere(repo, "十", "十二")
    assert {one["label"] for one in causes(repo)} == {'"十" became "十二"', '"二十" became "二十二"'}
    assert "享有{+十二+}天" in review(repo, "list", "leave").out


def test_the_id_of_a_cause_does_not_depend_on_the_wording_of_its_reason():
    span, place = Span(doc_id="policy.md", quote="Pets are allowed."), Place("policy.md", 0, 17)
    struck = Anchor(span, "context_changed", place, reason="it is struck out")
    anchors = [struck, replace(struck, reason="crossed out"), replace(struck, replaced=True)]
    first, reworded, other = (span_causes(trace([anchor]))[0][0].id for anchor in anchors)
    assert first == reworded != other
