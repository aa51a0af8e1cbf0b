"""`split`, and the merge driver."""

import sys
from pathlib import Path

import click

from goldspan.features.author import split as split_workflow
from goldspan.features.author.merge import merge_files
from goldspan.features.author.render_split import split_text
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_FINDINGS
from goldspan.services.terminal.options import emit, format_option, testset_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--next-release", is_flag=True, help="Fill a locked holdout too. Run `lock` after it.")
@click.option("--dry-run", is_flag=True, help="Write nothing.")
@testset_option
@format_option()
def split(next_release: bool, dry_run: bool, testset: str, form: str) -> None:
    """Move the inbox's ready items to dev or the holdout, keeping groups, variants and paraphrases whole.

    An item that has a split never moves. One that bridges the two sides stays in the inbox, with exit code 1.
    """
    result = split_workflow.split(Project.open(), testset, next_release=next_release, write=not dry_run)
    emit(result, form, lambda _: split_text(result, dry_run=dry_run), failed=bool(result.findings))


@click.command("merge-driver")
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.argument("name", default="")
def merge_driver(base: Path, ours: Path, theirs: Path, name: str) -> None:
    """Merge a testset's file by id and by field, writing over OURS. NAME is its path in the repository.

    Git calls this, once `goldspan init` has been run in the clone. Exits 1 where it leaves conflict markers.
    """
    if not merge_files(base, ours, theirs, name):
        sys.exit(EXIT_FINDINGS)
