"""What the report chooses to show. test_pages.py opens it in a browser."""

import json
import os
import shutil

from goldspan.features.evaluate.stage import score_dev
from tests.features.evaluate.scored import AUDIT, CAP, IDS, NOISE
from tests.repository import Repository, item


def page_of(desk, *arguments):
    return desk.read(desk.goldspan("report", *arguments).out.strip())


def test_old_offsets_are_not_shown_against_a_changed_document(desk):
    desk.score(cap={"retrieved": [IDS[NOISE]], "answer": "No idea."})
    assert NOISE in page_of(desk)
    desk.write("corpus/policy.md", "Preface.\n\n" + desk.read("corpus/policy.md"))
    assert "canteen" not in (page := page_of(desk)) and "has changed since" in page


def test_confidential_text_stays_off_the_page_in_the_repository_and_outside(desk, tmp_path):
    desk.configure(access={"confidential": ["finance"]})
    desk.put(desk.items()["audit"] | {"forbidden_claims": ["2,500 EUR"]})
    desk.score(audit={"answer": "The limit is 2,500 EUR."})
    assert "2,500" not in page_of(desk) and "2,500" in page_of(desk, "--show-confidential")

    (outside := Repository(tmp_path / "outside")).root.mkdir()
    shutil.copy(desk.root / "manifests/results/run.json", outside.root)
    assert "2,500" not in (page := page_of(outside, "run.json")) and "140 EUR a night." in page
    # A result of the first release does not say what is confidential.
    outside.write("old.json", json.dumps(json.loads(outside.read("run.json")) | {"withheld": None}))
    assert "2,500" not in (page := page_of(outside, "old.json")) and "lodging cap" in page


def test_text_that_became_confidential_after_the_scoring_is_withheld(desk):
    desk.score(cap={"retrieved": [IDS[AUDIT]], "answer": "2,500 EUR"})
    assert AUDIT in page_of(desk)
    desk.configure(access={"confidential": ["finance"]})
    assert "2,500" not in page_of(desk)


def test_with_no_result_yet_it_reports_on_bm25(desk):
    desk.resolve()
    score_dev(desk.root)
    desk.put(item("later", CAP, question="Added since the stage ran?"))
    assert "bm25" in (page := page_of(desk)) and "7 scored" in page


def test_a_page_is_written_even_where_every_item_is_stale(repo):
    repo.write("corpus/policy.md", CAP)
    repo.put(item("cap", CAP))
    repo.replace("corpus/policy.md", "140", "190")
    repo.goldspan("score", repo.goldspan("run").out.strip(), code=1)
    assert "Too many items are under review" in (page := page_of(repo)) and "set aside" in page


def test_a_newer_run_is_reported_unless_that_would_call_a_judge(desk):
    desk.score()
    os.utime(desk.root / "manifests/results/run.json", (0, 0))
    desk.goldspan("run")
    assert "Report of bm25" in desk.goldspan("report").err
    desk.configure(scoring={"judges": ["some-model"]})
    assert "Report of run" in desk.goldspan("report").err
    assert "A newer run has not been scored" in page_of(desk)


def test_a_run_of_a_testset_with_a_longer_name_is_not_reported(desk):
    desk.score()
    os.utime(desk.root / "manifests/results/run.json", (0, 0))
    desk.write("testsets/zh-main/dev.jsonl", desk.read("testsets/main/dev.jsonl"))
    desk.goldspan("run", "--testset", "zh-main")
    assert "Report of run" in desk.goldspan("report").err


def test_the_verdict_is_by_todays_gates_and_changes_are_named(desk):
    desk.score(cap={"answer": "9 EUR"})
    assert "No quality bar is set" in (page := page_of(desk)) and "Since this was scored" not in page
    desk.configure(gates={"overall": {"pass": 0.9}}, chunking={"size": 90})
    desk.put(item("later", CAP))
    desk.write("corpus/new.md", "Something new.")
    page = page_of(desk)
    assert "does not meet the bar" in page and "The gates have changed" in page
    assert "1 item changed, came or went; the documents changed; chunking.size went from 70 to 90" in page


def test_a_failed_gate_on_change_survives_new_settings(desk):
    desk.score("--save", "v1")
    desk.configure(gates={"baseline": "v1", "new_failures": {"tag=travel": 0}})
    desk.score(cap={"answer": "9 EUR", "latency_ms": 1234}, code=1)
    for gates in ({}, {"overall": {"pass": 0.1}}):
        desk.configure(gates=gates)
        assert "does not meet the bar" in (page := page_of(desk)) and "of them passed in v1" in page
    assert "1,234" in page


def test_a_page_never_replaces_a_file_of_the_repository(desk):
    before = desk.read("params.yaml")
    for page in ([], ["--testset"]):
        desk.goldspan("report", *page, "-o", "params.yaml", code=2)
    assert desk.read("params.yaml") == before
