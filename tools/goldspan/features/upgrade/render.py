"""The result of `upgrade` as text."""

from collections.abc import Iterator, Sequence

from goldspan.core.text.messages import counted
from goldspan.features.upgrade.upgrade import UpgradeResult
from goldspan.services.terminal.sections import one_line


def upgrade_text(result: UpgradeResult) -> str:
    """Lists the changes. The chunk ids come first, since they may be many."""
    if result.old_format == result.new_format:
        return f"The repository has format {result.new_format} already. Nothing to do."
    lines = [*_chunks(result), *_listed("Files that become documents", result.new_documents)]
    for name, testset in result.testsets.items():
        lines += [
            f"{name}: {counted(testset.pinned_again, 'item')} pinned again",
            *_listed("  Under review, with the old pin until settled", testset.under_review),
            *_listed("  Now under review, as a reader does not see the evidence", testset.newly_under_review),
            *_listed("  To be answered again, as the task offers other passages", testset.answers_lost),
        ]
    lines += _listed("Would write" if result.dry_run else "Wrote", result.files)
    if result.kept:
        lines += _listed("Kept, since you edited them", result.kept)
        lines.append("  `goldspan init` in an empty folder shows what goldspan's have now.")
    if result.in_subfolder:
        lines.append(
            "Workflows count only at the top of the git repository: run `goldspan init --ci github`."
        )
    return "\n".join([*map(str, result.warnings), *lines, *_next_steps(result)])


def _chunks(result: UpgradeResult) -> Iterator[str]:
    count = counted(len(result.chunks), "document")
    yield f"Chunk ids change in {count}; index them again:" if result.chunks else "No chunk id changes."
    for one in result.chunks:
        yield f"  {one_line(one.doc_id)}"
        yield from _listed("    removed", one.removed)
        yield from _listed("    added", one.added)
        yield from _listed("    same id, other text", one.changed)


def _listed(title: str, names: Sequence[str]) -> list[str]:
    return [f"{title}: {one_line(', '.join(names))}"] if names else []


def _next_steps(result: UpgradeResult) -> list[str]:
    formats = f"from format {result.old_format} to format {result.new_format}"
    return [
        f"Dry run: nothing was changed. `goldspan upgrade` moves {formats}."
        if result.dry_run
        else f"Upgraded {formats}. Run `goldspan repro`, and commit this as a change of its own.",
        "CI installs the version that the base names, so merge the new version of goldspan first:",
        f'  in pyproject.toml, "{result.pin}"',
    ]
