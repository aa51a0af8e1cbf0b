import pytest

from tests.pages import browser, chromium
from tests.repository import item

__all__ = ["browser", "chromium"]


@pytest.fixture
def shelf(library):
    """One item of each state, a held-out one and a confidential one."""
    library.configure(access={"confidential": ["board"]})
    library.put(
        item(
            "cap",
            "Lodging in Germany is capped at 140 EUR per night.",
            "travel.md",
            question="What’s the hotel cap?",
            tags=["money", "travel"],
            hallucination_risk="high",
            query_type="factual",
        ),
        item("wait", "本合同的等待期为九十天。", "terms.txt", question="等待期多久？", tags=["money"]),
        item(
            "pay",
            "Directors may spend 900 EUR per night on lodging in Zanzibar.",
            "board/pay.md",
            ground_truth_answer="900 EUR in Zanzibar.",
            asker={"scopes": ["board"]},
        ),
        item("gone", "Breakfast is extra.", "travel.md", status="retired"),
    )
    library.put(item("new", status="draft"), split="inbox")
    held = item(
        "held", "等待期内确诊的疾病，本公司不承担保险责任。", "terms.txt", question="Is the ocelot insured?"
    )
    library.put(held, split="holdout")
    library.replace("corpus/travel.md", "140", "190")
    return library
