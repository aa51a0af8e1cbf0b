import json
from pathlib import Path

import pytest

import goldspan
from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.item import AmountClaim, AnyOfClaim, DateClaim, Item

CAP = AmountClaim(amount=140, unit="EUR")
START = DateClaim(date="2026-01-01")


@pytest.mark.parametrize(
    ("claim", "stating", "not_stating"),
    [
        ("500元", ["限额五百元。", "¥500"], ["1500元", "一千五百元", "500天", "500.5元", "不是500元"]),
        ("等待期为30天", ["等待期为三十日。"], ["等待期为90天", "犹豫期为30天"]),
        (CAP, ["**€140.00** a night", "140."], ["140 USD", "see page 140", "not 140 EUR", "-140 EUR"]),
        (AmountClaim(amount=140), ["140 EUR", "page 140"], ["1,140"]),
        (AmountClaim(amount=0.3, unit="euros"), ["0.30 EUR"], ["30 EUR"]),
        (AmountClaim(amount=2, unit="万元"), ["20,000元"], ["2元"]),
        (AmountClaim(amount=2, unit="weeks"), ["14天"], ["14 working days"]),
        (AmountClaim(amount=5, unit="seats"), ["five seats"], ["five cars"]),
        (START, ["自2026年1月1日起", "Jan 1, 2026"], ["January 2026", "11 January 2026"]),
        (DateClaim(date="2026-02-01"), ["1 Feb 2026"], ["01/02/2026"]),
        ("01/02/2026", ["on 01/02/2026"], ["5 May 2026"]),
        ("January 2026", ["2026-01-15"], ["2026-02-15"]),
        ("2026年", ["in 2026", "2026-01-15"], ["2025年"]),
        ("line manager", ["Ask your Line\nManagers.", "No, line-manager."], ["airline manager"]),
        ("working days", ["10 working days"], ["10 days"]),
        ("可以获得赔付", ["您可以获得赔付"], ["不可以获得赔付"]),
        ("✅", ["done ✅"], ["done"]),
        (AnyOfClaim(any_of=("不赔", "not covered")), ["It is not covered."], ["It is covered."]),
    ],
)
def test_states(claim, stating, not_stating):
    assert [text for text in stating + not_stating if states(text, claim)] == stating


def test_missing_quantities():
    assert missing_quantities("三十日内，限500元", "30天内最多800元，自2026年1月1日起") == [
        "800元",
        "2026年1月1日",
    ]
    assert missing_quantities("| Germany | 140 |", CAP) == []
    assert missing_quantities("140 USD", CAP) == ["140 EUR"]
    assert missing_quantities("anything", "no quantity here") == []
    assert missing_quantities("30 days", AnyOfClaim(any_of=("4 weeks", "thirty days"))) == []


def test_the_answers_of_the_example_agree_with_their_claims():
    folder = Path(goldspan.__file__).parent / "templates/example/testsets/main"
    files = [folder / "dev.jsonl", folder / "holdout.jsonl"]
    items = [Item(**json.loads(line)) for file in files for line in file.read_bytes().splitlines()]
    assert items
    for item in items:
        quotes = "\n".join(span.quote for span in item.spans())
        for point in item.key_points:
            assert states(item.ground_truth_answer, point), item.id
            assert missing_quantities(quotes, point) == [], item.id
        assert not any(states(item.ground_truth_answer, claim) for claim in item.forbidden_claims), item.id
