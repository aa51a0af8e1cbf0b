"""What `prelabel` did."""

from collections import Counter

from goldspan.core.text.messages import counted
from goldspan.features.prelabel.prelabel import Prelabelled
from goldspan.features.prelabel.rules.sorting import COLD_START

_REASONS = {
    "unjudged": "with ranked passages and no scores",
    "doubtful": "where the judge is unsure",
    "spot_check": "as a spot check of the judge's precision",
}


def prelabelled_text(result: Prelabelled, testset: str) -> str:
    """Says what was labelled, queued and left, and what to do next."""
    lines = []
    if result.judge:
        lines.append(f"{result.judge} labelled {counted(len(result.labelled), 'question')}.")
        if result.judge.startswith(COLD_START):
            lines.append(
                f"These are rough labels from similarity alone; their items are tagged `{COLD_START}`."
            )
    if queued := sum(map(len, result.queued.values())):
        lines.append(f"Queued {counted(queued, 'question')} in testsets/{testset}/candidates.jsonl:")
        lines += [f"  {len(ids):,} {_REASONS[reason]}" for reason, ids in sorted(result.queued.items())]
    if result.waiting:
        lines.append(f"In the queue already: {len(result.waiting):,}. Use --again to propose again.")
    if result.locked:
        lines.append(f"Left alone in the locked holdout: {len(result.locked):,}.")
    failures = Counter(result.failed.values()).most_common()
    lines += [f"Not judged, {counted(count, 'question')}: {cause}." for cause, count in failures]
    if result.usage:
        lines.append(str(result.usage))
    if queued or result.waiting:
        lines.append("Next: `goldspan review start`, or `goldspan review push` for a labelling server.")
    measured = [f"Precision of {one.judge} in spot checks: {one.precision}" for one in result.precision]
    return "\n".join([*(lines or ["No question lacks evidence."]), *measured])
