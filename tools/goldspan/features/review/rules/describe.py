"""Why a task is asked, the text around its passages, and its labels in words."""

from dataclasses import replace

from goldspan.core.anchoring.page import CUT
from goldspan.core.model.reviews import Label
from goldspan.core.model.verdict import NewText
from goldspan.features.review.rules.case import Case
from goldspan.features.review.rules.task import Excerpt, Task

_PRELABEL_REASONS = {
    "doubtful": "the judge was in doubt",
    "unjudged": "candidates that no judge has scored",
    "spot_check": "a spot check of the judge",
    "missed": "a scored system found other passages that state the answer",
}
# Beside many candidates, whole neighbouring paragraphs would bury the passages.
_CANDIDATE_CONTEXT = 80


def task_reasons(task: Task) -> list[str]:
    """Why the item is asked."""
    item = task.item
    own = [
        "a draft" if item.status == "draft" else "",
        _PRELABEL_REASONS[task.prelabel.reason] if task.prelabel else "",
    ]
    fallback = f"labelled by {item.labelled_by}" if item.labelled_by else "asked again"
    new = [new_text_reason(number, one) for number, one in task.new_text.items()]
    return [*replace(task.judged, new_text=()).reasons, *new, *filter(None, own)] or [fallback]


def new_text_reason(number: int, new: NewText) -> str:
    """Says where a task's passage of this number is, and why it is offered."""
    doc_id, start, end = new.place
    return f"new text [{number}] in {doc_id} {start}-{end}: {new.reason}"


def trimmed(task: Task, excerpt: Excerpt) -> tuple[str, str]:
    """The text to show before and after a passage."""
    before, after = excerpt.around.before, excerpt.around.after
    if task.prelabel is None:
        return before, after
    return (
        before if len(before) <= _CANDIDATE_CONTEXT else CUT + before[-_CANDIDATE_CONTEXT:],
        after if len(after) <= _CANDIDATE_CONTEXT else after[:_CANDIDATE_CONTEXT] + CUT,
    )


def disputed_labels(case: Case) -> list[str]:
    """Words the labels for an arbiter in the terminal, without names."""
    return sorted(map(_label_line, case.labels.values()))


def _label_line(label: Label) -> str:
    if label.retire:
        return "retire the item"
    cited = [*map(str, label.cited), *(f'"{span.quote}"' for span in label.quotes)]
    verdict = "the answer is right" if label.answer_holds else "the answer is wrong"
    parts = [
        label.expected_behavior,
        f"cites {', '.join(cited) or 'nothing'}",
        f"new answer: {label.answer}" if label.answer else verdict,
        *map(str, label.key_points or ()),
        *(f"never {claim}" for claim in label.forbidden_claims or ()),
    ]
    return "; ".join(parts)
