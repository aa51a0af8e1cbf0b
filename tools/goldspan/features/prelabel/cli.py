"""`prelabel`."""

from pathlib import Path

import click

from goldspan.features.prelabel import prelabel as workflow
from goldspan.features.prelabel.render import prelabelled_text
from goldspan.features.prelabel.settings import PrelabelSettings
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    testset_and_format,
)


@click.command()
@click.argument("item_ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--judge",
    type=click.Choice(["none", "cross-encoder", "llm", "cold-start"], case_sensitive=False),
    help="What scores the passages, in place of `prelabel.judge`.",
)
@click.option("--embeddings", metavar="MODEL", help="Search with this model too: a name or a folder.")
@click.option(
    "--run",
    "runs",
    multiple=True,
    type=EXISTING_FILE,
    help="Also consider the passages of this run. Repeat it for more runs.",
)
@click.option("--threshold", type=click.FloatRange(0, 1), help="A score above this becomes evidence.")
@click.option("--again", is_flag=True, help="Propose again for questions that are in the queue.")
@testset_and_format
def prelabel(
    item_ids: tuple[str, ...], runs: tuple[Path, ...], again: bool, testset: str, form: str, **given: object
) -> None:
    """Propose evidence for the questions that have none, or for the items that you name.

    If a judge is sure of a passage, it becomes model-labelled evidence. The other questions go to the
    review queue with ranked passages. Exits 1 if the judge failed on some questions.

    \b
    Example:
      goldspan prelabel --judge cross-encoder
    """
    project = Project.open()
    settings = project.settings(PrelabelSettings).overridden(given)
    result = with_progress(
        workflow.prelabel, project, testset, settings, item_ids=item_ids, runs=runs, again=again
    )
    emit(result, form, lambda _: prelabelled_text(result, testset), failed=bool(result.failed))
