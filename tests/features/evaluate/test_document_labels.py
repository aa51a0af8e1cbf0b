"""Questions that are labelled with a document, and no quote."""

import pytest

from tests.features.evaluate.scored import CAP, DEADLINE, TRAIN, by_id
from tests.features.exchange.test_spreadsheets import Sheet
from tests.repository import item


@pytest.fixture
def labelled(desk):
    desk.write(
        "q.csv", "id,question,answer,document\nd1,Where may I sleep?,Hotels,policy\nd2,Boats?,No,ships.md\n"
    )
    result = desk.goldspan("import", "table", "q.csv", "--split", "dev", "--format", "json").json
    assert (result["drafts"], desk.items()["d1"]["documents"]) == (["d2"], ["policy.md"])
    assert desk.items("inbox")["d2"]["metadata"] == {"documents": ["ships.md"]}
    return desk


@pytest.mark.parametrize(
    ("retrieved", "mrr"),
    [
        ([TRAIN, CAP], 1),
        ([DEADLINE, TRAIN], 0.5),
        ([{"doc_id": "policy.md", "text": "Another parser's words."}], 1),
        ([DEADLINE], 0),
    ],
)
def test_any_passage_of_the_document_counts(labelled, retrieved, mrr):
    labelled.write_rows("run.jsonl", [{"id": "d1", "retrieved": retrieved}])
    result = labelled.goldspan("score", "run.jsonl", "--format", "json").json
    metrics = by_id(result)["d1"]["metrics"]
    assert (metrics["mrr"], metrics["recall@10"], metrics["pass"]) == (mrr, bool(mrr), bool(mrr))
    assert metrics["ndcg@10"] <= 1 and "char_recall@10" not in metrics
    assert "document-level" in [warning["code"] for warning in result["warnings"]]
    labelled.goldspan("report")


def findings(repo, *options):
    found = repo.goldspan("check", *options, "--format", "json", code=None).json["findings"]
    return [one["code"] for one in found if one["item_id"] == "d1"]


def test_a_document_that_is_gone_or_barred_sends_the_item_to_review(desk):
    desk.write("corpus/boats.md", "Ferries are paid.\n")
    desk.put(item("d1", documents=["boats.md"]))
    desk.commit()
    assert findings(desk) == []
    (desk.root / "corpus/boats.md").rename(desk.root / "corpus/ships.md")
    assert findings(desk, "--base", "HEAD") == ["evidence-missing"]
    assert "1 item affected" in desk.goldspan("diff", "HEAD").out
    assert "boats.md" in desk.goldspan("review", "list", "d1").out
    sheet = Sheet(desk, "items.csv")
    sheet.rows["d1"]["document"] = "ships"
    assert sheet.bring_back()["updated"] == ["d1"] and findings(desk) == []
    desk.configure(
        access={"scopes": {"ships.md": ["crew"], "audit.md": ["finance"]}, "confidential": ["crew"]}
    )
    assert findings(desk) == ["evidence-access"]
    result = desk.goldspan("export", "table", "open.csv", "--withhold-confidential", "--format", "json").json
    assert "d1" in result["left_out"]["confidential"]


def test_a_quote_replaces_the_document_and_an_untouched_sheet_changes_nothing(labelled):
    sheet = Sheet(labelled, "items.xlsx")
    assert sheet.bring_back()["updated"] == []
    sheet.rows["d1"]["evidence"] = CAP
    sheet.bring_back()
    assert "documents" not in labelled.items()["d1"] and labelled.items()["d1"]["evidence"][0]["quote"] == CAP


def test_add_takes_a_document_alone_and_earlier_turns(desk):
    def added(*options, code=0):
        return desk.goldspan("add", "-q", "And there?", *options, "--format", "json", code=code)

    first = added("--doc", "policy.md", "--history", "Berlin?", "--history", "assistant: 140 EUR").json
    turns = [{"role": "user", "content": "Berlin?"}, {"role": "assistant", "content": "140 EUR"}]
    assert (first["documents"], first["history"]) == (["policy.md"], turns)
    assert (
        added("--quote", CAP, "--history", '[{"role": "user", "content": "Paris?"}]').json["id"]
        != first["id"]
    )
    assert "Did you mean `policy.md`" in added("--doc", "polcy.md", code=2).err
