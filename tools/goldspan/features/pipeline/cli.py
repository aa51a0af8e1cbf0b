"""`init`, `repro` and `status`."""

import sys
from pathlib import Path

import click

from goldspan.features.pipeline import init as init_workflow
from goldspan.features.pipeline import repro as repro_workflow
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_BAD_INPUT, say, with_progress
from goldspan.services.terminal.options import emit, format_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--example", is_flag=True, help="Include a small corpus and testset in English and Chinese.")
def init(folder: Path, example: bool) -> None:
    """Make a testset repository in DIR, with git and DVC set up. Nothing is overwritten.

    \b
    Example:
      goldspan init demo --example
    """
    result = init_workflow.init_repository(folder, example=example)
    for path in result.kept:
        say(f"kept your {path}; `goldspan init` in an empty folder shows what goldspan's has", err=True)
    step = "" if example else "put documents in corpus/, then "
    say(f"Wrote {len(result.created)} files in {result.root}\nNext, there: {step}run `goldspan repro`.")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def repro(arguments: tuple[str, ...]) -> None:
    """Run `dvc repro`, whether or not dvc is on PATH. ARGUMENTS, such as --pull, go to DVC.

    \b
    Example:
      goldspan repro
      goldspan repro --pull
    """
    if not repro_workflow.repro(Project.open(), arguments):
        sys.exit(EXIT_BAD_INPUT)


@click.command()
@format_option()
def status(form: str) -> None:
    """Show the corpus, the testsets and what waits for review, as the working tree is now.

    \b
    Example:
      goldspan status
    """
    from goldspan.features.pipeline import status as workflow
    from goldspan.features.pipeline.render import status_text

    result = with_progress(workflow.status, Project.open())
    emit(result, form, status_text)
