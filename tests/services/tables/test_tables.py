import datetime
import json
import re
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.services.tables.reader import Columns, read_rows

COLUMNS = Columns({"question": ["query", "问题"], "user_id": ["meta.user"]}, required=["question"])
RECORDS = [{"question": "How much, at most?", "user_id": "7"}, {"question": "等待期\n多久"}]


def read(folder, name, content, columns=COLUMNS, **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(path, columns, **options))


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.csv", 'question,user_id\n"How much, at most?",7\n"等待期\n多久",\n', [2, 3]),
        ("a.csv", '```csv\nquestion,user_id\n"How much, at most?",7\n"等待期\n多久",\n```\n', [3, 4]),
        (
            "a.CSV",
            '\ufeffsep=;\r\nQuestion\r\n\r\n Query ;User ID\r\nHow much, at most?;7\r\n;\r\n"等待期\r\n多久"',
            [5, 7],
        ),
        ("a.tsv", '问题（必填）\tuserId\t\nHow much, at most?\t7\t\n"等待期\n多久"\n', [2, 3]),
        (
            "a.jsonl",
            '{"Query": "How much, at most?", "meta": {"user": "7"}}\n\n{"问题": "等待期\\n多久"}',
            [1, 3],
        ),
        ("a.json", "\n".join(map(json.dumps, RECORDS)), [1, 2]),
        ("a.json", json.dumps(RECORDS, indent=1), [2, 6]),
        ("a.json", json.dumps({"version": 1, "data": RECORDS}), [1, 2]),
        ("a.log", "\n".join(map(json.dumps, RECORDS)), [1, 2]),
    ],
)
def test_every_spelling_of_a_file_gives_the_same_rows(tmp_path, name, content, lines):
    rows = read(tmp_path, name, content)
    assert [row.fields for row in rows] == RECORDS
    assert [row.line for row in rows] == lines


def test_a_workbook_is_read_from_every_sheet_that_has_the_columns(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name in ("Travel", "Claims"):
        sheet = book.create_sheet(name)
        for cells in (
            ["Our questions"],
            [],
            ["Question", "User id", "Day"],
            [name, 7.0, datetime.date(2026, 3, 1)],
        ):
            sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    rows = list(read_rows(tmp_path / "a.xlsx", COLUMNS))
    assert [(row.line, row.text("question"), row.text("user_id"), row.others) for row in rows] == [
        (4, name, "7", {"Day": "2026-03-01"}) for name in ("Travel", "Claims")
    ]
    assert rows[1].file.endswith("a.xlsx[Claims]")


@pytest.mark.parametrize(
    ("stored", "texts"),
    [("<v>shown</v>", ["shown"]), ("<v></v>", []), (None, ["=A1"])],
)
def test_a_formula_gives_what_it_showed_or_else_its_own_text(tmp_path, stored, texts):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A3"] = "question", "=A1"
    book.save(tmp_path / "typed.xlsx")
    with zipfile.ZipFile(tmp_path / "typed.xlsx") as old, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            computed = re.sub(r'<c r="A3">.*?</c>', f'<c r="A3" t="str"><f>A1</f>{stored}</c>', xml)
            new.writestr(name, computed if stored else xml)
    assert [row.text("question") for row in read_rows(tmp_path / "a.xlsx", COLUMNS)] == texts


def test_parquet_is_read_without_its_embeddings(tmp_path):
    pq.write_table(pa.Table.from_pylist([r | {"vector": [0.5]} for r in RECORDS]), tmp_path / "a.parquet")
    assert [(r.fields, r.others) for r in read_rows(tmp_path / "a.parquet", COLUMNS)] == [
        (r, {}) for r in RECORDS
    ]


def test_a_tab_separated_log_keeps_its_stray_quotation_marks(tmp_path):
    rows = read(tmp_path, "a.tsv", 'query\tn\n"corona\t1\n"flu" shot\t2\n')
    assert [row.text("question") for row in rows] == ['"corona', '"flu" shot']


def test_the_users_mapping_and_encoding_are_followed(tmp_path):
    content = "question,提问\nno,多久\n".encode("gb18030")
    [row] = read(tmp_path, "a.csv", content, COLUMNS.mapped(["question=提问"]), encoding="gb18030")
    assert (row.fields, row.others) == ({"question": "多久"}, {"question": "no"})


@pytest.mark.parametrize(
    ("name", "content", "line", "words"),
    [
        ("a.csv", "question\nfine\n多久\n".encode("gb18030"), 3, "--encoding"),
        ("a.csv", "question\nfine\n".encode("utf-16"), 1, "--encoding"),
        ("a.csv", "title,body\n1,2\n", None, "no `question` column (found: title, body)"),
        ("a.jsonl", '{"title": 1}\n', None, "no `question` column"),
        ("a.csv", "question,Question\n1,2\n", 1, "both give"),
        ("a.csv", "question,n\nHow much, at most?,2\n", 2, "has 3 cells"),
        ("a.csv", 'question,n\nfine,1\n"open,2\nnext,3\n', 3, "not valid CSV"),
        ("a.jsonl", '{"question": "a"}\n{"question": \n', 2, "not valid JSON"),
        ("a.jsonl", '{"question": "a"}\n3\n', 2, "not a JSON object"),
        ("a.xlsx", "question\n", None, "workbook"),
        ("a.parquet", "question\n", None, "Parquet"),
        pytest.param("a.csv", "question\n" + "x" * (limits.LINE_BYTES + 1), 2, "longer than", id="long"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, content, line, words):
    with pytest.raises(InputError) as caught:
        read(tmp_path, name, content)
    assert words in str(caught.value)
    assert caught.value.findings[0].line == line


@settings(max_examples=300)
@given(
    st.sampled_from(["a.csv", "a.tsv", "a.json", "a.jsonl", "a.txt"]),
    st.lists(st.sampled_from([*'{}[],;:"\t\n\r 1\0', "question", '"question"', '{"question": 1}'])).map(
        "".join
    ),
)
def test_any_text_gives_rows_or_a_clear_error(tmp_path, name, content):
    try:
        assert all(row.line >= 1 and (row.fields or row.others) for row in read(tmp_path, name, content))
    except InputError as error:
        assert name in error.findings[0].file


def test_a_mapping_may_call_a_field_by_any_of_its_names(tmp_path):
    [row] = read(tmp_path, "a.csv", "Q\nWhy?\n", COLUMNS.mapped(["Query=Q"]))
    assert row.fields == {"question": "Why?"}
    with pytest.raises(InputError, match="--column question=COLUMN"):
        read(tmp_path, "a.csv", "Q\nWhy?\n", COLUMNS.mapped([]))
