"""The repository's status as text."""

from dataclasses import replace

from goldspan.core.text.messages import counted
from goldspan.features.pipeline.remap import new_text_lines
from goldspan.features.pipeline.status import Status


def status_text(status: Status) -> str:
    """Describes the corpus and each testset, and says whether the manifests are current."""
    chunking = status.chunking
    unit = "tokens" if chunking.tokenizer else "characters"
    sized = "" if chunking.strategy in ("document", "external") else f", {chunking.size} {unit}"
    counts = f"{counted(status.documents, 'document')}, {counted(status.chunks, 'chunk')}"
    lines = [*map(str, status.warnings), f"corpus: {counts} ({chunking.strategy}{sized})"]
    if status.unplaced_chunks or status.partly_placed_chunks:
        lines.append(
            f"  {status.unplaced_chunks:,} of your chunks could not be placed, and "
            f"{status.partly_placed_chunks:,} only in part. `goldspan repro` lists them."
        )
    for name, testset in status.testsets.items():
        splits = ", ".join(f"{count:,} {split}" for split, count in testset.splits.items())
        lines += [
            f"{name}: {replace(testset.evidence, ok=testset.clear, review=testset.waiting)}",
            f"  {splits}; {testset.drafts:,} draft, {testset.retired:,} retired",
        ]
        if testset.unrecorded and status.format_version > 1:
            unrecorded = counted(testset.unrecorded, "item has", "items have")
            lines.append(f"  {unrecorded} no snapshot, so new text is not found: run `goldspan fmt`.")
        lines += new_text_lines(testset.new_text)
        if testset.drafts:
            lines.append(
                f"  {counted(testset.drafts, 'draft waits', 'drafts wait')} in the review queue, unscored."
            )
        if testset.waiting:
            lines.append("  See why with `goldspan review list`.")
    lines.append(
        "manifests/ is up to date."
        if status.up_to_date
        else "manifests/ is behind: run `goldspan repro` before other programs read it."
    )
    if status.upgrade_gains:
        lines.append(f"This repository has format {status.format_version}. With `goldspan upgrade`:")
        lines += [f"  {gain}" for gain in status.upgrade_gains]
    return "\n".join(lines)
