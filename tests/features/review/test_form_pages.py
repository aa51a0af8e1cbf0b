"""Records for every kind of document, in both formats and both languages."""

from typing import get_args

import pytest

from goldspan.core.model.verdict import HOLDING, FactKind, NewTextKind, Verdict
from goldspan.features.review.forms.records import task_record
from goldspan.features.review.forms.wording import WORDING
from goldspan.features.review.listing import load_queue
from tests.compatibility.office import office_repository
from tests.features.review.backends.memory import MemorySite
from tests.features.review.team import queue, review
from tests.repository import item


def sections(repo, *ids):
    project = repo.project
    waiting = load_queue(project, ids=ids).waiting
    return {one.case.item_id: task_record(one, project.corpus, "b").record.sections for one in waiting}


def test_chinese_has_words_for_all_that_english_says():
    verdicts = (f"verdict.{verdict}" for verdict in set(get_args(Verdict)) - HOLDING)
    facts = (f"fact.{fact}" for fact in get_args(FactKind))
    assert {*WORDING["en"], *verdicts, *facts, *get_args(NewTextKind)} <= WORDING["zh"].keys()


def test_a_passage_has_no_markup_and_a_table_keeps_its_headers(repo):
    table = "| City | Cap |\n|---|---|\n| Bonn | 90 EUR |\n"
    repo.write("corpus/policy.md", f"# Rates\n\n{table}\n## Meals\n\n- Keep the **receipt**.\n- No wine.\n")
    repo.put(item("cell", "90 EUR"), item("list", "Keep the receipt."))
    shown = sections(repo, "cell", "list")
    assert shown["cell"]["c1"].text == "policy.md > Rates\nCity | Cap\nBonn | »90 EUR«"
    assert "• »Keep the receipt.«" in shown["list"]["c1"].text


def test_short_neighbours_are_shown_whole(team):
    assert sections(team, "hotel")["hotel"]["c1"].text.splitlines()[1::2] == [
        "Book a single room.",
        "Keep the invoice.",
    ]


@pytest.mark.parametrize("upgrade", [False, True])
def test_a_batch_that_the_first_release_began_is_finished_on_a_server(tmp_path, monkeypatch, upgrade):
    repo, site = office_repository(tmp_path), MemorySite(monkeypatch)
    if upgrade:
        repo.goldspan("upgrade")
    assert all(
        "<mark" in shown["c1"].html for shown in sections(repo, *repo.items()).values() if "c1" in shown
    )
    review(repo, "push")
    [first] = (
        row["label"] for row in repo.rows("testsets/main/reviews.jsonl") if row["item_id"] == "records"
    )
    site.answer("annotator2", "records", "C1", new_answer=first.get("answer", ""))
    site.answer("expert", "receipts", "C1", layer="audit")
    review(repo, "pull")
    review(repo, "apply")
    assert not {"records", "receipts"} & queue(repo).keys()
