"""`init`, `repro` and `status`."""

import sys
from pathlib import Path
from typing import Literal

import click

from goldspan.features.pipeline import init as init_workflow
from goldspan.features.pipeline import repro as repro_workflow
from goldspan.features.pipeline.render_init import init_text, kept_lines
from goldspan.features.source import SourceRequest
from goldspan.services.repository.project import Project
from goldspan.services.repository.templates import Host
from goldspan.services.terminal.console import EXIT_BAD_INPUT, say, with_progress
from goldspan.services.terminal.options import emit, format_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--example", is_flag=True, help="Include a small corpus and testset in English and Chinese.")
@click.option(
    "--corpus", metavar="SOURCE", help="Take the documents from a git repository, a folder or a bucket."
)
@click.option("--corpus-folder", metavar="PATH", help="Only this folder of SOURCE.")
@click.option("--corpus-rev", metavar="REF", help="Follow this branch, or stay at this tag or commit.")
@click.option(
    "--ci",
    type=click.Choice(["github", "gitlab", "none"]),
    help="Whose workflows to write.  [default: gitlab where there is a .gitlab-ci.yml, else github]",
)
def init(
    folder: Path,
    example: bool,
    corpus: str | None,
    corpus_folder: str | None,
    corpus_rev: str | None,
    ci: Host | Literal["none"] | None,
) -> None:
    """Make a testset repository in DIR, with git and DVC set up. Nothing is overwritten.

    Run it once in every other clone too, so that git merges testset files by id.

    \b
    Example:
      goldspan init demo --example
      goldspan init eval --corpus https://example.org/handbook.git --corpus-folder policies
    """
    if not corpus and (corpus is not None or corpus_folder or corpus_rev):
        raise click.UsageError("Name the documents' source with --corpus SOURCE.")
    request = SourceRequest(corpus, corpus_folder, corpus_rev) if corpus else None
    result = init_workflow.init_repository(folder, example=example, corpus=request, ci=ci)
    for line in kept_lines(result):
        say(line, err=True)
    say(init_text(result, example=example))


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
