import datetime
from decimal import Decimal

import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldspan.core.text.quantities import canonical_unit, find_amounts, find_dates

SPELLINGS = {
    ("500", "CNY"): [
        "五百元",
        "500元",
        "¥500",
        "500 CNY",
        "￥５００",
        "人民币伍佰元",
        "RMB500",
        "限额500 元整",
    ],
    ("15000", "CNY"): [
        "1.5万元",
        "一万五千元",
        "一万五块",
        "1万5千元",
        "1万5000元",
        "１５，０００元",
        "一点五万元",
    ],
    ("80", "%"): ["百分之八十", "80%", "８０％", "eighty per cent", "按80 %给付", "百分之80"],
    ("100", "%"): ["百分之百", "百分之一百"],
    ("30", "day"): ["thirty days", "30 days", "30天", "三十日", "a 30-day wait", "**30** days", "30\ndays"],
    ("5", "working day"): ["5个工作日", "five business days", "5 working\ndays"],
    ("140", "EUR"): ["€140", "140 EUR", "140 euros", "EUR 140.00", "one hundred and forty euros", "140欧元"],
    ("1200.5", "EUR"): ["1,200.50 EUR", "1.200,50 €", "1\u202f200.50 EUR", "1200,5 EUR"],
    ("2500000", "USD"): ["$2.5 million", "US$2.5m", "250万美元", "two million five hundred thousand dollars"],
    ("-5", "°C"): ["-5°C", "−5 ℃", "零下五摄氏度", "minus five degrees Celsius"],
    ("-20", "USD"): ["-$20", "$-20"],
    ("5", "‰"): ["5‰", "千分之五"],
    ("5", "kg"): ["5千克", "五千克", "5kg"],
    ("1.5", "year"): ["一年半", "1.5 years"],
    ("0.5", "year"): ["半年"],
    ("1.5", "month"): ["一个半月"],
    ("10", "minute"): ["十分钟"],
    ("90", "minute"): ["1 hour 30 minutes", "one hour and thirty minutes", "1小时30分钟"],
    ("15", "month"): ["一年零三个月"],
    ("2", "time"): ["twice", "两次", "每周二次"],
    ("8", ""): ["第八条", "第8条", "8 members", "八", "八份"],
    ("25", ""): ["twenty-five", "- 25"],
    ("10005", ""): ["一万零五"],
}


def values(text):
    return [(amount.value, amount.unit) for amount in find_amounts(text)]


@pytest.mark.parametrize(("text", "expected"), [(t, k) for k, texts in SPELLINGS.items() for t in texts])
def test_spellings_of_an_amount_agree(text, expected):
    assert values(text) == [(Decimal(expected[0]), expected[1])]


@pytest.mark.parametrize(
    "text",
    [
        "一般一起十分重要",
        "千万不要，万一出事",
        "同一天一次性给付，星期三晚上",
        "no one is tense or often late",
        "A4 paper, version 3.2.1",
        "2026年1月1日 and 01/02/2026 and Jan 1, 2026",
    ],
)
def test_what_is_no_amount(text):
    assert values(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10-20%", [(10, "%"), (20, "%")]),
        ("10%-20%", [(10, "%"), (20, "%")]),
        ("3至5万元", [(30000, "CNY"), (50000, "CNY")]),
        ("5000到2万元", [(5000, "CNY"), (20000, "CNY")]),
        ("三到五天", [(3, "day"), (5, "day")]),
        ("100，200元", [(100, ""), (200, "CNY")]),
        ("clause 3 may apply", [(3, "")]),
        ("Plan A五百元", [(500, "CNY")]),
        ("5 EUR 10 USD", [(5, "EUR"), (10, "USD")]),
    ],
)
def test_neighbouring_amounts(text, expected):
    assert values(text) == expected


def test_offsets_are_those_of_the_text_as_given():
    text = "😀㎏自２０２６年１月１日起，限额５００元。"
    assert [text[a.start : a.end] for a in find_dates(text) + find_amounts(text)] == [
        "２０２６年１月１日",
        "５００元",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("二〇二六年十二月二十五日", [(2026, 12, 25)]),
        ("the 1st of January, 2026", [(2026, 1, 1)]),
        ("25/12/2026 or 12/25/2026", [(2026, 12, 25)] * 2),
        ("01/02/2026", [(2026, None, None)]),
        ("March 2026, 2026年3月", [(2026, 3, None)] * 2),
        ("29 February; 2月29日", [(None, 2, 29)] * 2),
        ("2026-02-30, 3个月, 30日, 3 may apply", []),
    ],
)
def test_dates(text, expected):
    assert [(day.year, day.month, day.day) for day in find_dates(text)] == expected


def test_canonical_unit():
    assert [canonical_unit(unit) for unit in ("欧元", " Days", "％", "Seats")] == ["EUR", "day", "%", "seats"]


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**12), st.sampled_from(["low", "up"]))
def test_chinese_numerals_agree_with_cn2an(number, style):
    assert values(f"限额{cn2an.an2cn(number, style)}元") == [(number, "CNY")]


@settings(derandomize=True, deadline=None)
@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)))
def test_spellings_of_a_date_agree(date):
    for form in ("%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y"):
        assert [(d.year, d.month, d.day) for d in find_dates(f"on {date:{form}}.")] == [date.timetuple()[:3]]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.lists(
        st.sampled_from([*"0159.,-/ ９，一两十百万亿点半年月日元%$至", "分之", "May", "one", " hundred"])
    )
)
def test_any_text_gives_spans_that_do_not_overlap(pieces):
    text = "".join(pieces)
    spans = sorted((found.start, found.end) for found in find_amounts(text) + find_dates(text))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    "text", ["2 hours and 90 minutes", "3 months 1 year", "2 weeks and 3 hours", "5 and 0.5"]
)
def test_only_a_whole_and_its_remainder_are_summed(text):
    assert len(values(text)) == 2
