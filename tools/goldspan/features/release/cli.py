"""`lock`, `verify` and `releases`."""

from pathlib import Path
from typing import Any, get_args

import click

from goldspan.core.model.release import ReleaseStatus
from goldspan.features.release import lock as lock_workflow
from goldspan.features.release import verify as verify_workflow
from goldspan.features.release.releases import export_release, list_releases, set_status
from goldspan.features.release.render import export_text, lock_text, releases_text, verify_text
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import emit, testset_and_format

_STATUSES = click.Choice(get_args(ReleaseStatus))


@click.command()
@click.argument("version")
@click.option(
    "--status", type=_STATUSES, default="active", show_default=True, help="Only `active` is enforced."
)
@click.option("--based-on-model", metavar="NAME", help="Record the model that you use today.")
@click.option("--notes", help="What this release is for.")
@click.option(
    "--tag", is_flag=True, help="Commit the release and tag that commit. All else must be committed."
)
@testset_and_format
def lock(testset: str, form: str, **request: Any) -> None:
    """Lock the holdout as release VERSION, which replaces the active release.

    Exits 1 while items are under review, or if the holdout has model-labelled items that the policy does
    not allow.

    \b
    Example:
      goldspan lock v1 --tag
    """
    result = with_progress(lock_workflow.lock, Project.open(), testset, lock_workflow.LockRequest(**request))
    emit(result, form, lock_text, failed=bool(result.findings))


@click.command()
@click.argument("version", required=False)
@click.option("--items-only", is_flag=True, help="Compare the holdout alone, not the corpus or the chunking.")
@testset_and_format
def verify(version: str | None, items_only: bool, testset: str, form: str) -> None:
    """Say which items, documents and chunking settings differ from a release, and exit 1 if any do.

    Without VERSION, the active release.

    \b
    Example:
      goldspan verify v1
    """
    result = with_progress(verify_workflow.verify, Project.open(), testset, version, items_only=items_only)
    emit(result, form, lambda _: verify_text(result, items_only=items_only), failed=not result.matches)


@click.command()
@click.argument("version", required=False)
@click.option("--status", type=_STATUSES, help="Give VERSION this status.")
@click.option(
    "--export",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write VERSION with its own corpus and settings, as a testset repository.",
)
@testset_and_format
def releases(
    version: str | None, status: ReleaseStatus | None, folder: Path | None, testset: str, form: str
) -> None:
    """List the releases, change the status of VERSION, or export it for regression runs.

    \b
    Example:
      goldspan releases
      goldspan releases v1 --export ../regression-v1
    """
    if (status or folder) and (not version or (status and folder)):
        raise click.UsageError("Give a VERSION, and one of --status and --export.")
    project = Project.open()
    if version and folder:
        exported = export_release(project, testset, version, folder)
        emit(exported, form, export_text, failed=bool(exported.differing))
        return
    if version and status:
        set_status(project, testset, version, status)
    emit(list_releases(project, testset, version), form, releases_text)
