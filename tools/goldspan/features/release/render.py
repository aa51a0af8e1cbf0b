"""The results of `lock`, `verify` and `releases` as text."""

from collections.abc import Sequence

from goldspan.core.text.messages import counted
from goldspan.features.release.lock import LockResult
from goldspan.features.release.releases import ExportedRelease, ListedRelease
from goldspan.features.release.verify import Verified
from goldspan.services.terminal.sections import one_line


def lock_text(result: LockResult) -> str:
    """Says what was locked, or why nothing was."""
    if (release := result.release) is None:
        return "\n".join([*map(str, result.findings), "Nothing was locked."])
    if not result.is_new:
        lines = [f"Release {release.id} exists already, and matches."]
    else:
        lines = [
            f"Locked {counted(release.size, 'item')} as {release.id} ({release.status}) in {result.file}"
        ]
        lines += [f"It supersedes {name}, which is now deprecated." for name in release.supersedes]
    lines += [one_line(f"{one.path} is {one}, at {one.revision[:12]}.") for one in release.sources]
    if result.tag:
        lines.append(f"Committed and tagged as {result.tag}. Share it with `git push --follow-tags`.")
    elif result.is_new:
        lines.append("Commit the releases folder together with the holdout.")
    return "\n".join(lines)


def verify_text(result: Verified, *, items_only: bool) -> str:
    """Lists the differences from a release, part by part."""
    parts = {"holdout items": result.items} | (
        {} if items_only else {"corpus": result.documents, "chunking": result.chunking}
    )
    lines = [f"Release {result.release} ({result.status})"]
    for title, found in parts.items():
        lines.append(f"{title}: {counted(len(found), 'difference') if found else 'same'}")
        lines += [f"  {one.kind} {one.name}" + (f" ({one.detail})" if one.detail else "") for one in found]
    if not result.matches and not result.items:
        lines.append("The locked items are unchanged.")
    return "\n".join(map(one_line, lines))


def releases_text(releases: Sequence[ListedRelease]) -> str:
    """Lists the releases, one on each line."""
    width = max((len(release.id) for release in releases), default=0)
    return (
        "\n".join(_row(one, width) for one in releases) or "No release yet. Make one with `goldspan lock v1`."
    )


def _row(release: ListedRelease, width: int) -> str:
    facts = [
        counted(release.size, "item"),
        "matches the holdout" if release.matches_holdout else "differs from the holdout",
        release.supersedes and f"supersedes {', '.join(release.supersedes)}",
        release.based_on_model and f"based on {release.based_on_model}",
        *(f"{one.path} at {one.revision[:12]}" for one in release.sources),
        release.notes,
    ]
    told = "; ".join(str(fact) for fact in facts if fact)
    return one_line(f"{release.id:{width}}  {release.status:10}  {release.created_at[:10]}  {told}")


def export_text(result: ExportedRelease) -> str:
    """Says where a release was exported, and which documents differ."""
    lines = [f"Exported {result.release} with {counted(result.documents, 'document')} to {result.folder}"]
    if result.differing:
        lines.append("No commit has the corpus exactly as it was locked. The nearest differs in:")
        lines += [f"  {kind} {name}" for name, kind in result.differing]
    return "\n".join([*lines, "Next, there: run `goldspan repro`."])
