"""`review push`, `pull`, `export`, `import` and `apply`: tasks go out to people, and labels come back."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from goldspan.features.review import apply as apply_workflow
from goldspan.features.review import render
from goldspan.features.review.cli.options import (
    batch_option,
    model_labelled_option,
    not_blank,
    testsets_option,
)
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    force_option,
    format_option,
)


@click.command()
@batch_option
@click.option("--prune", is_flag=True, help="Withdraw records that no task needs and nobody has worked on.")
@model_labelled_option
@testsets_option
@format_option()
def push(batch: str | None, prune: bool, model_labelled: bool, testset: str | None, form: str) -> None:
    """Send the queue to the labelling server that `review.backend` names.

    Set ARGILLA_API_URL and ARGILLA_API_KEY, or LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY.

    \b
    Example:
      goldspan review push --batch march
    """
    from goldspan.features.review import push as workflow

    result = with_progress(
        workflow.push, Project.open(), testset, batch, prune=prune, model_labelled=model_labelled
    )
    emit(result, form, str)


@click.command()
@testsets_option
@format_option()
def pull(testset: str | None, form: str) -> None:
    """Fetch people's labels from the server into reviews.jsonl.

    \b
    Example:
      goldspan review pull
    """
    from goldspan.features.review import pull as workflow

    result = with_progress(workflow.pull, Project.open(), testset)
    emit(result, form, render.pull_text)


@click.command("export")
@click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--for", "person", type=not_blank, metavar="PERSON", help="Only what this person may answer.")
@batch_option
@model_labelled_option
@force_option
@testsets_option
@format_option()
def export_sheet(
    sheet: Path, person: str | None, batch: str | None, testset: str | None, form: str, **flags: Any
) -> None:
    """Write the queue as an Excel sheet. Each row has the old and new text, and a list of decisions.

    \b
    Example:
      goldspan review export queue.xlsx --for expert@example.org
    """
    from goldspan.features.review.sheet.writing import write_sheet

    if sheet.suffix.lower() != ".xlsx":
        raise click.BadParameter("end its name with .xlsx", param_hint="SHEET")
    result = with_progress(write_sheet, Project.open(), sheet, testset, batch, person, **flags)
    emit(result, form, render.sheet_text)


@click.command("import")
@click.argument("sheet", type=EXISTING_FILE)
@click.option(
    "--by", required=True, type=not_blank, metavar="PERSON", help="Their e-mail address, or roster name."
)
@format_option()
def import_sheet(sheet: Path, by: str, form: str) -> None:
    """Store one person's decisions from a filled sheet.

    A decision does not count if its text has changed since the export.

    \b
    Example:
      goldspan review import queue.xlsx --by expert@example.org
    """
    from goldspan.features.review.sheet.reading import read_sheet

    result = with_progress(read_sheet, Project.open(), sheet, by.strip())
    emit(result, form, partial(render.pull_text, asking="export"))


@click.command()
@testsets_option
@format_option()
def apply(testset: str | None, form: str) -> None:
    """Write the settled labels into the items. Run it after `review pull` or a merge.

    \b
    Example:
      goldspan review apply
    """
    result = with_progress(apply_workflow.apply, Project.open(), testset)
    emit(result, form, render.apply_text)
