"""`review`: tasks for people, their judgments, and the changes that follow."""

from typing import TYPE_CHECKING

from goldspan.lazy import lazy_names

if TYPE_CHECKING:
    from goldspan.features.review.decide import Decision
    from goldspan.features.review.leads import Lead, adopt, dismiss, dismiss_document, list_leads
    from goldspan.features.review.missed import ProposedAlternatives, propose_alternatives
    from goldspan.features.review.rules.agreement import JudgePrecision, judge_precision
    from goldspan.features.review.rules.case import Case
    from goldspan.features.review.rules.describe import task_reasons
    from goldspan.features.review.rules.diagnosis import diagnose
    from goldspan.features.review.rules.ledger import Ledger
    from goldspan.features.review.rules.queue import review_queue
    from goldspan.features.review.testset_review import TestsetReview

__all__ = [
    "Case",
    "Decision",
    "JudgePrecision",
    "Lead",
    "Ledger",
    "ProposedAlternatives",
    "TestsetReview",
    "adopt",
    "diagnose",
    "dismiss",
    "dismiss_document",
    "judge_precision",
    "list_leads",
    "propose_alternatives",
    "review_queue",
    "task_reasons",
]

__getattr__ = lazy_names(
    __name__,
    {
        "decide": ["Decision"],
        "leads": ["Lead", "adopt", "dismiss", "dismiss_document", "list_leads"],
        "missed": ["ProposedAlternatives", "propose_alternatives"],
        "rules.agreement": ["JudgePrecision", "judge_precision"],
        "rules.case": ["Case"],
        "rules.describe": ["task_reasons"],
        "rules.diagnosis": ["diagnose"],
        "rules.ledger": ["Ledger"],
        "rules.queue": ["review_queue"],
        "testset_review": ["TestsetReview"],
    },
)
