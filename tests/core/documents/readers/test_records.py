import json

import pytest

from goldspan.core.documents.readers.records import read_text
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from tests.core.documents.readers.shown import FILLER, holds, read

QUOTE = "The cap is 140 EUR."
RECORDS = [
    {"id": 1, "question": "Trains?", "answer": "Second class."},
    {"id": 2, "land": "Germany", "answer": f"# Hotels\n{FILLER}\n\n{QUOTE} {FILLER}", "question": "上限?"},
    {"id": 3, "question": "Meals?", "answer": "28 EUR."},
]
FAQ = json.dumps({"staff": RECORDS})


def test_the_text_is_the_decoded_values():
    file = DocumentFile(
        "a.json", rb'[{"answer": "\u4e00 \"a\"", "question": "Q?"}, {"n": [1.5, null], "o": {"p": true}}]'
    )
    text = 'question: Q?\nanswer: 一 "a"\n\nn:\n  1.5\n  null\n\no:\n  p: true\n'
    assert read_text(file) == read("json", file.data.decode()).text == text


def test_the_way_of_saving_does_not_matter():
    lines = "\ufeff" + "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)
    assert read("jsonl", lines) == read("json", json.dumps(RECORDS, indent="\t"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("staff", "board"),
        ("Germany", "Chad"),
        ("\\u4e0a", "\\u4e0b"),
        ("answer", "old_answer"),
        ("Hotels", "Taxis"),
    ],
)
def test_a_value_leans_on_its_keys_and_on_what_names_its_record(old, new):
    assert not holds("json", FAQ, QUOTE, old, new)


@pytest.mark.parametrize(
    ("old", "new"), [("Trains", "Buses"), ('"id": 2', '"id": 7'), ("28", "30"), ("}, {", "},\n{")]
)
def test_other_records_and_ids_do_not_count(old, new):
    assert holds("json", FAQ, QUOTE, old, new)


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("jsonl", '{"a": 1}\n{"a": \n', r"a\.jsonl:2.*not valid JSON"),
        ("json", '{"a": 1, "a": 2}', "appears twice"),
        ("json", "[" * 70 + "1" + "]" * 70, "nested more than 64"),
        ("json", json.dumps([1] * 300), "more than 100 cells or values"),
    ],
)
def test_bad_input_is_named(suffix, text, cause, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_VALUES", 100)
    with pytest.raises(InputError, match=cause):
        read(suffix, text)
