import pytest

from goldspan.features.check.rules.answer_support import unsupported_quantities

HOTEL = "Lodging is capped at 140 EUR per night, and breakfast at 20 EUR. Claim within 30 days, in 2 copies."


@pytest.mark.parametrize(
    ("answer", "evidence", "question"),
    [
        ("€140, under section 4.2.", HOTEL, "What is the cap?"),
        ("160 EUR.", HOTEL, "With breakfast?"),
        ("420 EUR.", HOTEL, "For three nights?"),
        ("480 EUR.", HOTEL, "For 3 nights with breakfast?"),
        ("No, 175 EUR is 35 EUR too much.", HOTEL, "May I spend 175 EUR?"),
        ("There are three rules: 1) a cap, 2) a limit, 3) a form.", HOTEL, "Which rules?"),
        ("By 31 March 2026.", HOTEL, "I came back on 1 March 2026. When is the deadline?"),
        ("Two weeks.", "Notice is 14 days.", "How long?"),
        ("144 EUR a year.", "It costs 12 EUR a month.", "What does it cost?"),
        ("On 1 May 2027.", "It starts on 1 May 2026 and runs for one year.", "When does it end?"),
        ("Up by 33%.", "Sales rose from 300 USD to 400 USD.", "How did sales change?"),
        ("2.4万元。", "免赔额为1万元，之后按百分之六十给付。", "花了五万，能赔多少？"),
        ("500元。", "上限为五百元。", "上限是多少？"),
    ],
)
def test_what_follows_from_evidence_and_question_is_supported(answer, evidence, question):
    assert unsupported_quantities(answer, evidence, question) == []


@pytest.mark.parametrize(
    ("answer", "evidence", "lacking"),
    [
        ("150 EUR a night.", HOTEL, ["150 EUR"]),
        ("140 USD a night.", HOTEL, ["140 USD"]),
        ("Within 60 days.", HOTEL, ["60 days"]),
        ("Within ninety days.", HOTEL, ["ninety days"]),
        ("On 2 May 2026.", "It starts on 1 May 2026.", ["2 May 2026"]),
        ("等待期为九十天。", "等待期为三十天。", ["九十天"]),
        ("2027年1月1日起。", "自2026年1月1日起施行。", ["2027年1月1日"]),
    ],
)
def test_other_amounts_and_dates_are_named(answer, evidence, lacking):
    assert unsupported_quantities(answer, evidence, "What is the rule?") == lacking
