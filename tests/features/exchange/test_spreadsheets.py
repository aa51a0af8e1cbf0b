"""`import table` and `export table`."""

import csv
import io

import openpyxl
import pytest

from tests.features.exchange.samples import POLICY, write
from tests.repository import item

CAP, TAXI = "Lodging in Germany is capped at 140 EUR", "Taxis are paid after 22:00"


class Sheet:
    """An exported table, edited as an expert edits it."""

    def __init__(self, repo, name, *options):
        self.repo, self.path = repo, repo.root / name
        repo.goldspan("export", "table", name, *options)
        if self.path.suffix == ".xlsx":
            self.header, *cells = openpyxl.load_workbook(self.path).active.values
        else:
            self.header, *cells = csv.reader(io.StringIO(repo.read(name).removeprefix("\ufeff"), newline=""))
        self.rows = {row[0]: dict(zip(self.header, row, strict=True)) for row in cells}

    def bring_back(self, code=0):
        rows = [{name: row.get(name) for name in self.header} for row in self.rows.values()]
        if self.path.suffix == ".xlsx":
            book = openpyxl.Workbook()
            for row in [self.header, *(list(row.values()) for row in rows)]:
                book.active.append(row)
            book.save(self.path)
        else:
            write(self.path, rows)
        return self.repo.goldspan("import", "table", self.path, "--format", "json", code=code).json


@pytest.fixture
def team(repo):
    repo.write("corpus/policy.md", POLICY)
    either = {
        "doc_id": "policy.md",
        "quote": CAP,
        "alternatives": [{"doc_id": "policy.md", "quote": "per night"}],
    }
    repo.put(item("007", evidence=[either], metadata={"owner": "hr"}), item("taxi", TAXI, tags=["a, b"]))
    return repo


@pytest.fixture(params=["items.xlsx", "items.csv"])
def sheet(request, team):
    return Sheet(team, request.param)


@pytest.mark.parametrize("name", ["items.xlsx", "items.csv", "items.tsv"])
def test_an_untouched_sheet_changes_no_byte(example, name):
    example.goldspan("fmt")
    before = example.snapshot()
    example.goldspan("export", "table", name, "--holdout")
    result = example.goldspan("import", "table", name, "--format", "json").json
    assert len(result["known"]) == result["rows"] > 50
    assert example.snapshot() == before


def test_the_example_is_rebuilt_from_its_sheet_in_another_testset(example):
    example.goldspan("fmt")
    example.goldspan("export", "table", "items.xlsx")
    example.goldspan("import", "table", "items.xlsx", "--testset", "copy", "--split", "dev")
    fields = (
        "question",
        "ground_truth_answer",
        "key_points",
        "forbidden_claims",
        "history",
        "asker",
        "attack",
    )
    copies = example.items(testset="copy")
    for name, original in example.items().items():
        assert [copies[name].get(field) for field in fields] == [original.get(field) for field in fields]


def test_edits_come_back_and_all_else_stays(team, sheet):
    before = team.items()
    sheet.rows["007"] |= {"id": 7, "difficulty": "困难", "evidence": CAP + " per night", "evidence_2": TAXI}
    sheet.rows["taxi"] |= {
        "ground_truth_answer": None,
        "key_points": '{"amount": 22}\nlate',
        "role": "driver",
    }
    sheet.rows["copy"] = sheet.rows["taxi"] | {"id": "copy", "question": "And at noon?"}
    result = sheet.bring_back()
    assert (result["updated"], result["added"]) == (["007", "taxi"], ["copy"])
    cap, taxi = team.items().values()
    assert (cap["difficulty"], cap["metadata"]) == ("hard", {"owner": "hr"})
    assert [entry["quote"] for entry in cap["evidence"]] == [CAP + " per night", TAXI]
    assert cap["evidence"][0]["alternatives"] == before["007"]["evidence"][0]["alternatives"]
    del before["taxi"]["ground_truth_answer"]
    assert taxi == before["taxi"] | {"key_points": [{"amount": 22}, "late"], "asker": {"role": "driver"}}
    assert len(sheet.bring_back()["known"]) == 3


@pytest.mark.parametrize("in_git", [{"ground_truth_answer": "Mended."}, {"notes": "Checked."}, {"id": "cab"}])
def test_a_row_whose_item_changed_since_is_refused_and_the_others_are_taken(team, sheet, in_git):
    items = team.items()
    team.write_rows("testsets/main/dev.jsonl", [items["007"], changed := items["taxi"] | in_git])
    for row in sheet.rows.values():
        row["difficulty"] = "easy"
    result = sheet.bring_back(code=1)
    assert (result["updated"], [(row["item_id"], row["line"]) for row in result["refused"]]) == (
        ["007"],
        [("taxi", 3)],
    )
    assert team.items()[changed["id"]] == changed


@pytest.mark.parametrize(
    "edit", [{"evidence": "Taxis are free"}, {"evidence": None}, {"difficulty": "tricky"}]
)
def test_an_edit_that_would_break_its_item_is_refused(team, sheet, edit):
    before = team.snapshot()
    sheet.rows["taxi"] |= edit
    assert [row["item_id"] for row in sheet.bring_back(code=1)["refused"]] == ["taxi"]
    assert team.snapshot() == before


def test_deleted_rows_and_columns_delete_nothing(team, sheet):
    before = team.snapshot()
    del sheet.rows["taxi"]
    sheet.header = ["id", "question", "item_version"]
    assert sheet.bring_back()["known"] == ["007"]
    assert team.snapshot() == before


def test_a_sheet_does_not_pass_evidence_that_is_under_review(team):
    team.replace("corpus/policy.md", "heavy luggage", "no luggage")
    sheet = Sheet(team, "items.xlsx")
    assert sheet.rows["taxi"]["item_state"] == "review"
    sheet.rows["taxi"]["notes"] = "Looked at."
    assert sheet.bring_back()["updated"] == ["taxi"]
    assert team.resolve()["taxi"]["state"] == "review"


@pytest.mark.parametrize("name", ["items.xlsx", "items.csv"])
@pytest.mark.parametrize("text", ["=1+1", "'=1", "-5 EUR", "@home", "a\x07b _x0041_", "#N/A", "a\u2028b 😀"])
def test_text_stays_text(team, name, text):
    team.put(item("odd", TAXI, question=text))
    sheet = Sheet(team, name)
    if name.endswith("xlsx"):
        assert {cell.data_type for cell in openpyxl.load_workbook(sheet.path).active["B"]} == {"s"}
    else:
        assert sheet.rows["odd"]["question"][0] not in "=+-@"
    team.goldspan("import", "table", name, "--testset", "copy")
    assert team.items("inbox", "copy")["odd"]["question"] == text


def test_an_experts_own_sheet_is_anchored_or_told_why_not(repo):
    repo.write("corpus/policy.md", POLICY)
    repo.write("corpus/hr/other.md", f"{TAXI}.\n")
    lines = [
        "理赔测试题",
        "编号;题干;参考答案;证据;文档;难度;问题类型;负责人",
        "a;等待期？;九十日;“等待期为九十日”;;简单;事实型;理赔部",
        f'b;Both?;Yes;"{CAP}\n等待期为九十日";;;多跳;',
        f"c;Taxi?;Late;{TAXI};;;;",
        f"d;Cab?;Late;{TAXI};Other;;;",
        "e;Pets?;;;;;无答案;",
        "f;;Only an answer;;;;;",
    ]
    path = repo.write("sheet.csv", "\r\n".join(lines).encode("gb18030"))
    command = (
        "import",
        "table",
        path,
        "--encoding",
        "gb18030",
        "--column",
        "question=题干",
        "--format",
        "json",
    )
    result, items = repo.goldspan(*command).json, repo.items("inbox")
    assert (result["drafts"], [(row["line"], row["item_id"]) for row in result["left_out"]]) == (
        ["c"],
        [(9, "f")],
    )
    assert "several places" in result["unanchored"][0]["reason"]
    assert [items["a"][name] for name in ("difficulty", "query_type", "metadata")] == [
        "easy",
        "factual",
        {"负责人": "理赔部"},
    ]
    assert [entry["quote"] for entry in items["b"]["evidence"]] == [CAP, "等待期为九十日"]
    assert (items["d"]["evidence"][0]["doc_id"], items["e"]["expected_behavior"]) == (
        "hr/other.md",
        "abstain",
    )
    path.write_bytes(path.read_bytes().replace(b"Yes", b"No"))
    assert "changed since it was imported" in repo.goldspan(*command).json["left_out"][1]["reason"]
