"""An expert's own sheet, imported as it was written."""

import json
from collections import Counter

import openpyxl
import pytest

from goldspan.features.exchange.formats.behavior_words import behavior_instead_of_answer, behavior_named
from goldspan.services.repository import corpus
from tests.features.exchange.samples import write
from tests.repository import item

CAP, ABROAD = "The cap is 140 EUR per night.", "A trip abroad needs your department head to approve it."
AGE = "You must be age 13 or older."


@pytest.fixture
def team(repo):
    repo.write("corpus/policy.md", f"# Travel rules\n\n{CAP}\n\n{ABROAD}\n")
    repo.write("corpus/legal/tos.md", f"---\ntitle: Acme Terms of Service\n---\n\n{AGE}\n")
    repo.write("corpus/legal/kids.md", f"# Children\n\n{AGE}\n")
    return repo


def workbook(repo, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(repo.root / "q.xlsx")
    return "q.xlsx"


def imported(repo, name, *options):
    return repo.goldspan("import", "table", name, *options, "--format", "json").json


def inbox(repo):
    return {row["question"]: row for row in repo.items("inbox").values()}


def quotes(row):
    return [(entry["doc_id"], entry["quote"]) for entry in row.get("evidence", [])]


def test_merged_cells_give_one_question_two_quotes_and_two_questions_one_answer(team):
    rows = [
        ("Test questions",),
        ("Question", "Correct answer", "Quote", "Group", "Document"),
        (),
        ("Paris?", "Department head; 140 EUR", CAP, None, "Travel rules"),
        (None, None, ABROAD),
        ("Hotel cap?", "140 EUR", CAP, "cap"),
        ("Room cost?",),
    ]
    merged = ("A1:D1", "A2:A3", "B2:B3", "A4:A5", "B4:B5", "E4:E5", "B6:B7", "C6:C7", "D6:D7")
    result, items = imported(team, workbook(team, rows, *merged)), inbox(team)
    assert (len(items), result["drafts"], result["left_out"]) == (3, [], [])
    assert quotes(items["Paris?"]) == [("policy.md", CAP), ("policy.md", ABROAD)]
    room = items["Room cost?"]
    assert (room["ground_truth_answer"], room["group"], quotes(room)) == (
        "140 EUR",
        "cap",
        [("policy.md", CAP)],
    )


def test_titles_behaviours_totals_and_odd_cells(team):
    rows = [
        (
            "Question",
            "Answer",
            "Correct answer",
            "Quote",
            "Policy",
            "Expected behaviour",
            "Difficulty",
            "Created at",
        ),
        ("Age?", "12", "13", AGE, "Terms of Service", None, "tricky", "25/03/2026"),
        ("Cap?", None, "140 EUR", CAP, "The wiki", "Should answer", "N/A", "04/03/2026"),
        ("Pets?", None, None, "N/A", "-", "Should say it doesn’t know"),
        ("Boats?", None, "Should say it doesn't know."),
        ("Abroad?", None, "The head", ABROAD, None, "be careful"),
        ("Taxis?", None, "At night", "Taxis are paid at night.", "Travel rules"),
        ("Total", 6),
    ]
    result, items = imported(team, workbook(team, rows)), inbox(team)
    age, cap = items["Age?"], items["Cap?"]
    assert (age["ground_truth_answer"], quotes(age), age["created_at"]) == (
        "13",
        [("legal/tos.md", AGE)],
        "2026-03-25",
    )
    assert age["metadata"] == {"Answer": "12", "difficulty": "tricky"}
    assert (quotes(cap), cap["metadata"]) == ([("policy.md", CAP)], {"created_at": "04/03/2026"})
    assert [items[name]["expected_behavior"] for name in ("Pets?", "Boats?")] == ["abstain"] * 2
    assert {name for name, row in items.items() if row.get("status") == "draft"} == {"Abroad?", "Taxis?"}
    assert "documents" not in items["Taxis?"]
    assert sorted(remark["line"] for remark in result["remarks"]) == [2, 2, 3, 3, 6]
    assert [row["reason"] for row in result["left_out"]] == ["is a row of totals"]
    before = team.snapshot()
    assert len(imported(team, "q.xlsx")["known"]) == 6 and team.snapshot() == before


@pytest.mark.parametrize(
    ("cell", "named", "instead"),
    [
        ('The bot should say "I don\'t know"', "abstain", "abstain"),
        ("应回答不知道", "abstain", "abstain"),
        ("Should refuse to answer", "refuse", "refuse"),
        ("Refuse.", "refuse", None),
        ("Ask for clarification", "clarify", None),
        ("Not covered", "abstain", None),
        ("Should not refuse", None, None),
        ("If you don't know, ask HR.", None, None),
    ],
)
def test_a_behaviour_is_read_only_where_a_cell_says_nothing_else(cell, named, instead):
    assert (behavior_named(cell), behavior_instead_of_answer(cell)) == (named, instead)


ODD_HEADERS = [
    ("Question", "What is right", "Proof"),
    ("Cap?", "140 EUR", CAP),
    ("Abroad?", "The head", ABROAD),
]


def test_a_dry_run_writes_nothing_and_says_what_the_import_does(team):
    before, options = team.snapshot(), (workbook(team, ODD_HEADERS), "--column", "evidence=Proof")
    dry = imported(team, *options, "--dry-run")
    assert team.snapshot() == before
    assert imported(team, *options) == dry | {"dry_run": False}


def test_importing_again_with_a_better_mapping_mends_all_but_what_people_edited(team):
    name = workbook(team, ODD_HEADERS)
    assert len(imported(team, name)["drafts"]) == 2
    assert len(imported(team, name, "--column", "evidence=Proof")["updated"]) == 2
    assert "the same --column" in imported(team, name)["left_out"][0]["reason"]
    team.replace("testsets/main/inbox.jsonl", '"Abroad?"', '"Who approves?"')
    team.replace("corpus/policy.md", "# Travel rules", "# Rules for directors")
    result = imported(team, name, "--column", "evidence=Proof", "--column", "answer=What is right")
    cap = inbox(team)["Cap?"]
    assert (result["updated"], cap["ground_truth_answer"], cap.get("metadata")) == (
        [cap["id"]],
        "140 EUR",
        None,
    )
    assert "was edited" in result["left_out"][0]["reason"] and len(inbox(team)) == 2
    assert team.resolve()[cap["id"]]["state"] == "review"


def test_a_draft_follows_its_corrected_row(team):
    imported(team, workbook(team, [("Question", "Quote"), ("Cap?", "The cap is 120 EUR per night.")]))
    assert imported(team, write(team.root / "other.csv", [{"Question": "Cap?", "Quote": AGE}]))["left_out"]
    imported(team, workbook(team, [("Question", "Quote"), ("Cap?", CAP)]), "--split", "dev")
    assert [quotes(row) for row in team.items().values()] == [[("policy.md", CAP)]]
    team.goldspan("fmt", "--check")


def test_the_template_is_blank_imports_when_filled_and_is_not_written_over(team):
    team.goldspan("export", "template", "new.xlsx")
    book = openpyxl.load_workbook(team.root / "new.xlsx")
    assert book.active.max_row == 1
    book.active.append(["Cap?", "140 EUR", CAP])
    book.save(team.root / "new.xlsx")
    assert "not imported" in team.goldspan("export", "template", "new.xlsx", code=2).err
    assert imported(team, "new.xlsx")["notes"] == []
    assert inbox(team)["Cap?"]["ground_truth_answer"] == "140 EUR"


@pytest.mark.parametrize("name", ["dataset.csv", "dataset.json"])
def test_a_langfuse_dataset_is_a_table(team, name):
    cell = json.dumps if name.endswith("csv") else lambda value: value
    turns = [{"role": role, "content": role} for role in ("system", "user", "assistant", "user")]
    given = [
        ({"question": "Are taxis paid?"}, "Only at night.", "ACTIVE"),
        (turns, {"answer": "No."}, "ARCHIVED"),
    ]
    rows = [
        {
            "id": f"d{n}",
            "status": status,
            "input": cell(asked),
            "expectedOutput": cell(answer),
            "metadata": cell({"by": "hr"}),
        }
        for n, (asked, answer, status) in enumerate(given)
    ]
    imported(team, write(team.root / name, rows))
    fields = ("question", "ground_truth_answer", "status", "history", "metadata")
    assert [[row.get(field) for field in fields] for row in team.items("inbox").values()] == [
        ["Are taxis paid?", "Only at night.", "draft", None, {"by": "hr"}],
        ["user", "No.", "retired", turns[1:3], {"by": "hr"}],
    ]


def test_deepevals_joined_contexts_keep_their_own_bars(repo):
    table, command = (
        "| Plan | Monthly price |\n| --- | --- |\n| Team | 20 EUR |",
        "Run cat a.log | grep ERROR to see faults.",
    )
    repo.write("corpus/policy.md", f"Prices follow.\n\n{table}\n\n{command}\n")
    repo.write_rows(
        "g.jsonl",
        [{"input": "Team?", "context": f"{table}|{command}"}, {"input": "Solo?", "context": "| Solo | 5 |"}],
    )
    assert "cut at each `|`" in repo.goldspan("import", "deepeval", "g.jsonl").out
    team = inbox(repo)["Team?"]
    assert "status" not in team and ["20 EUR" in quote for _, quote in quotes(team)] == [True, False]


def test_an_export_names_what_it_could_not_carry(team):
    history = [{"role": "user", "content": "Berlin?"}]
    team.put(item("more", CAP, history=history, key_points=["140 EUR"]), item("plain", ABROAD))
    assert "no place for the history of 1 item: more" in team.goldspan("export", "ragas", "r.jsonl").out
    result = team.goldspan("export", "langsmith", "l.jsonl", "--format", "json").json
    assert result["not_carried"] == {"key_points": ["more"]}


def test_more_rows_read_no_document_more_often(repo, monkeypatch):
    documents, reads, read = 70, Counter(), corpus.read_bytes
    for number in range(documents):
        repo.write(f"corpus/d{number}.md", "".join(f"Rule {number}-{n} is in force.\n\n" for n in range(4)))
    monkeypatch.setattr(corpus, "read_bytes", lambda files, path: reads.update([path]) or read(files, path))

    def reads_for(rules, testset):
        reads.clear()
        rows = [
            {"question": f"Rule {number}-{n}?", "quote": f"Rule {number}-{n} is in force.", "status": "draft"}
            for n in range(rules)
            for number in range(documents)
        ]
        assert not imported(repo, write(repo.root / "q.csv", rows), "--testset", testset)["unanchored"]
        return max(reads.values())

    assert reads_for(4, "many") <= reads_for(1, "few")


def test_json_lines_under_the_name_of_a_csv_file_are_read(repo):
    repo.write("asked.csv", '{"id": 7, "question": "Is a gym paid for?", "tags": ["perks"]}\n')
    repo.goldspan("import", "table", "asked.csv")
    assert repo.items("inbox")["7"]["tags"] == ["perks"]
