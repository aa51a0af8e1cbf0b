"""What the pages say about each metric, layer and kind of check."""

from goldspan.features.evaluate.rules.metrics import TEAM
from goldspan.features.evaluate.rules.result import Basis, Blame

_METRICS = {
    "pass": "items with no failure",
    "recall": "share of the evidence that was retrieved",
    "precision": "passages that contain evidence",
    "hit_rate": "items with some evidence retrieved",
    "ndcg": "how early the evidence comes",
    "all_evidence": "items with all their evidence retrieved",
    "char_recall": "characters of evidence that were retrieved",
    "char_precision": "retrieved characters that are evidence",
    "char_iou": "overlap of the retrieved text and the evidence",
    "mrr": "1 divided by the rank of the first hit",
    "map": "precision at each hit, averaged",
    "no_leak": "items with no forbidden passage retrieved",
    "behavior": "items answered or declined as expected",
    "key_points": "key points that the answer states",
    "quantities": "the reference's amounts and dates that are stated",
    "grounded_quantities": "the answer's amounts and dates that were retrieved",
    "no_forbidden_claim": "answers with no forbidden claim",
    "citation_precision": "citations that contain evidence",
    "citation_recall": "share of the evidence that is cited",
    "exact_match": "answers with the very words of the reference",
    "f1": "words shared with the reference",
    "faithfulness": "judged to be supported by the passages",
    "answer_relevancy": "judged to address the question",
    "completeness": "judged to cover the reference",
    "correctness": "judged to agree with the reference",
    "context_precision": "passages judged to be useful",
    "context_recall": "share of the reference judged to be retrieved",
}
LAYERS: dict[Blame, tuple[str, str]] = {
    "ingestion": ("No chunk contains the evidence.", "Fix the parser or the chunker."),
    "retrieval": ("The evidence was not retrieved.", "Try another search, chunk size or k."),
    "generation": ("The answer is wrong.", "Look at the prompt and the model."),
    "behavior": ("It answered or declined wrongly.", "Tell the model when to decline."),
    "permission": ("A forbidden passage was retrieved.", "Filter by the asker's rights."),
}
"""What went wrong, and what to try."""
BASES: dict[Basis, str] = {
    "word_overlap": "word overlap alone",
    "llm": "an LLM judge",
    "fitted_judge": "a fitted judge",
}


def meaning(metric: str) -> str:
    """Says in a few words what a metric measures."""
    return "your team's own metric" if metric.startswith(TEAM) else _METRICS[metric.partition("@")[0]]


def basis_words(basis: Basis) -> str:
    """Names what decided an item."""
    return BASES.get(basis, basis.replace("_", " "))
