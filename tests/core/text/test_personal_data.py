import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldspan.core.text.personal_data import find_personal_data

# Invented, or the examples that standards and payment networks publish.
VALUES = [
    ("phone", "13812345678"),
    ("phone", "138 1234 5678"),
    ("phone", "+86-138-1234-5678"),
    ("phone", "010-62345678"),
    ("phone", "(202) 555-0143"),
    ("phone", "202.555.0143 x12"),
    ("phone", "+44 (0)20 7946 0958"),
    ("phone", "020 7946 0958"),
    ("phone", "0049 30 901820"),
    ("email", "first.last+tag@mail.example.com"),
    ("email", "13812345678@example.cn"),
    ("card", "4111111111111111"),
    ("card", "4111-1111-1111-1111"),
    ("card", "3782 822463 10005"),
    ("card", "6205 5000 0000 0000 004"),
    ("iban", "DE89 3704 0044 0532 0130 00"),
    ("iban", "gb82west12345698765432"),
    ("ip", "203.0.113.7"),
    ("ip", "2001:db8::8a2e:370:7334"),
    ("ssn", "536-90-4399"),
    ("cn_id", "11010519491231002X"),
    ("cn_id", "110105 19491231 002x"),
]


def found(text, kinds=None):
    return [(hit.kind, text[hit.start : hit.end]) for hit in find_personal_data(text, kinds)]


def full_width(text):
    return "".join("\u3000" if char == " " else chr(ord(char) + 0xFEE0) for char in text)


@pytest.mark.parametrize(("kind", "value"), VALUES)
def test_found_in_english_against_han_and_in_full_width(kind, value):
    assert found(f"Mine is {value} and so on.") == [(kind, value)]
    assert found(f"It is {value}.") == [(kind, value)]
    assert found(f"我的是{value}请查一下") == [(kind, value)]
    assert found(f"😀我的是{full_width(value)}请查一下") == [(kind, full_width(value))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call me on 9472 7916?", [("phone", "9472 7916")]),
        ("座机62345678", [("phone", "62345678")]),
        ("13812345678 13912345678", [("phone", "13812345678"), ("phone", "13912345678")]),
        ("13812345678,13912345678", [("phone", "13812345678"), ("phone", "13912345678")]),
        ("13812345678,139元套餐", [("phone", "13812345678")]),
        ("账号13812345678登录不了", [("phone", "13812345678")]),
        ("2026-01-05 13812345678", [("phone", "13812345678")]),
        ("4111 1111 1111 1111 12/28", [("card", "4111 1111 1111 1111")]),
        ("4111111111111111 5555555555554444", [("card", "4111111111111111"), ("card", "5555555555554444")]),
        ("身份证号110105194912310021", [("cn_id", "110105194912310021")]),
        ("身份证110105491231002", [("cn_id", "110105491231002")]),
        ("卡号6222021234567890123丢了", [("card", "6222021234567890123")]),
        ("my card number is 4111 1111 1111 1112", [("card", "4111 1111 1111 1112")]),
        ("SSN 536904399", [("ssn", "536904399")]),
        ("at 203.0.113.7:8080", [("ip", "203.0.113.7")]),
    ],
)
def test_context(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Call me on 2026-01-05 or 01.02.2026 at 10:30:15",
        "请联系客服，保额2000000元，2019-2020年",
        "order 4111111111111112, ISBN 978-3-16-148410-0",
        "call about order number 20260105123",
        "version 1.2.3.4, clause 3.2.1, 999.1.1.1, std::bad, a[1::2]",
        "pi is 3.14159265358979, and 1,200,000.50 is 1 200 000",
        "card fees for 2001 2002 2003 2004 2005 2006",
        "stem cell study 11854091",
        "@everyone meet@noon",
    ],
)
def test_other_digits_are_left(text):
    assert found(text) == []


def test_a_kind_that_is_not_asked_for_passes_for_no_other():
    assert found("call 536-90-4399 or a@example.com", ["phone", "email"]) == [("email", "a@example.com")]


def test_no_library_is_loaded_without_a_candidate():
    code = (
        "import sys; from goldspan.core.text.personal_data import find_personal_data as find;"
        "find('2,500 EUR on 2026-01-01'); print({'phonenumbers', 'stdnum'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"019 -.+():@x９话", "电话", *(value for _, value in VALUES)])))
def test_hits_never_overlap(pieces):
    text = "".join(pieces)
    edges = [0, *(edge for hit in find_personal_data(text) for edge in (hit.start, hit.end)), len(text)]
    assert edges == sorted(edges)


def test_recall_on_the_public_sample(shared_data):
    floors = {
        "EMAIL_ADDRESS": 0.99,
        "CREDIT_CARD": 0.99,
        "IBAN_CODE": 0.99,
        "IP_ADDRESS": 0.99,
        "PHONE_NUMBER": 0.8,
    }
    caught = {kind: [] for kind in floors}
    for row in map(json.loads, (shared_data / "questions/pii-synthetic.jsonl").read_bytes().splitlines()):
        values = [value for _, value in found(row["text"])]
        for span in row["spans"]:
            caught.get(span["entity_type"], []).append(span["entity_value"] in values)
    assert [kind for kind, floor in floors.items() if sum(caught[kind]) / len(caught[kind]) < floor] == []
