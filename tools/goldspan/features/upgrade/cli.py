"""`upgrade`."""

import click

from goldspan.features.upgrade import upgrade as workflow
from goldspan.features.upgrade.render import upgrade_text
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import emit, format_option


@click.command()
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@format_option()
def upgrade(dry_run: bool, form: str) -> None:
    """Move the repository to the newest format. Splits, reviews and locks are kept.

    Only evidence that is still valid by the old rules is pinned again. Merge the new version of goldspan
    in pyproject.toml first, because CI installs the version that the base branch names.

    \b
    Example:
      goldspan upgrade --dry-run
    """
    emit(with_progress(workflow.upgrade, Project.open(), dry_run=dry_run), form, upgrade_text)
