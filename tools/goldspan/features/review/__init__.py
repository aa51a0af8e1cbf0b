"""`review`: tasks for people, their judgments, and the changes that follow."""

from goldspan.features.review.rules.agreement import JudgePrecision, judge_precision
from goldspan.features.review.rules.ledger import Ledger
from goldspan.features.review.rules.queue import review_queue

__all__ = ["JudgePrecision", "Ledger", "judge_precision", "review_queue"]
