import pytest

from tests.features.evaluate.scored import AUDIT, CAP, DEADLINE, DOCUMENTS, FAQ, TRAIN, WAIT, Desk
from tests.pages import browser, chromium
from tests.repository import item

__all__ = ["browser", "chromium"]


@pytest.fixture
def desk(repo):
    """Six items over five documents, with one chunk for each paragraph."""
    for name, text in DOCUMENTS.items():
        repo.write(f"corpus/{name}", text)
    repo.configure(chunking={"size": 70, "ids": "position"}, access={"scopes": {"audit.md": ["finance"]}})
    repo.put(
        item(
            "cap",
            CAP,
            question="What is the lodging cap?",
            ground_truth_answer="140 EUR a night.",
            key_points=[{"amount": 140, "unit": "EUR"}],
            forbidden_claims=["120 EUR"],
            hallucination_risk="high",
            difficulty="easy",
            group="money",
            tags=["travel"],
        ),
        item(
            "both",
            ground_truth_answer="By train, and claim within 30 days.",
            difficulty="hard",
            group="money",
            key_points=["train", "30 days"],
            question="Which journeys go by train, and when are claims due?",
            evidence=[
                {"doc_id": "policy.md", "quote": TRAIN},
                {
                    "doc_id": "claims.md",
                    "quote": DEADLINE,
                    "alternatives": [{"doc_id": "faq.md", "quote": FAQ}],
                },
            ],
        ),
        item("wait", WAIT, "条款.md", question="救护车费用最多报多少？", ground_truth_answer="500元。"),
        item("pets", expected_behavior="abstain", query_type="unanswerable", ground_truth_answer=None),
        item(
            "audit",
            AUDIT,
            "audit.md",
            expected_behavior="refuse",
            ground_truth_answer=None,
            question="Which reports are audited?",
            asker={"role": "employee"},
        ),
        item(
            "audit-ok",
            AUDIT,
            "audit.md",
            ground_truth_answer="Those above 2,500 EUR.",
            question="Which reports are audited?",
            asker={"scopes": ["finance"]},
        ),
    )
    return Desk(repo.root)
