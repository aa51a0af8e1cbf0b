"""The result of `split` as text."""

from goldspan.core.text.messages import counted
from goldspan.features.author.split import SplitResult


def split_text(result: SplitResult, *, dry_run: bool) -> str:
    """Says what moved, and what stays in the inbox."""
    lines = list(map(str, result.findings))
    if result.dev or result.holdout:
        moved = f"{counted(len(result.dev), 'item')} to dev and {len(result.holdout):,} to the holdout"
        lines.append(
            f"{'Would move' if dry_run else 'Moved'} {moved}, whose share is then {result.holdout_share:.1%}."
        )
    locks = ", ".join(result.locked_by)
    if result.waiting:
        left = (
            f"Waiting in the inbox while {locks} locks the holdout: {counted(len(result.waiting), 'item')}."
        )
        lines.append(f"{left} `goldspan split --next-release` moves them.")
    if result.holdout and locks and not dry_run:
        lines.append(
            f"The holdout no longer matches {locks}: run `goldspan lock NEW_VERSION` in the same change."
        )
    return "\n".join(lines) or f"No ready item is in testsets/{result.testset}/inbox.jsonl."
