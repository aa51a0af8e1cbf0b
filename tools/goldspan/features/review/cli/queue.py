"""`review list`, `start` and `recheck`: going through the queue."""

from functools import partial

import click

from goldspan.features.review import offers, render
from goldspan.features.review.cli.dialogue import walk
from goldspan.features.review.cli.options import (
    batch_option,
    ids_argument,
    model_labelled_option,
    testsets_option,
)
from goldspan.features.review.listing import Queue, load_queue
from goldspan.features.review.render_tasks import queue_json, queue_text
from goldspan.features.review.shown import LastShown
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import as_json, say, with_progress
from goldspan.services.terminal.options import (
    emit,
    format_option,
)


@click.command("list")
@ids_argument
@click.option(
    "--cause", "causes", multiple=True, metavar="ID", help="Show each item that this cause touched."
)
@model_labelled_option
@testsets_option
@format_option()
def list_(
    ids: tuple[str, ...], causes: tuple[str, ...], model_labelled: bool, testset: str | None, form: str
) -> None:
    """Show the queue, with what probably changes an answer first. With IDs, show those tasks in full.

    \b
    Example:
      goldspan review list
      goldspan review list hotel-cap
    """
    project = Project.open()
    queue = with_progress(load_queue, project, testset, ids, model_labelled=model_labelled)
    if causes:
        queue = Queue(offers.touched_by(queue, causes), [])
    LastShown(project).note(queue.waiting)
    text = partial(queue_text, in_full=bool(ids), folding=not causes)
    say(as_json(queue_json(queue)) if form == "json" else text(queue))


@click.command()
@ids_argument
@model_labelled_option
@batch_option
@testsets_option
def start(ids: tuple[str, ...], model_labelled: bool, batch: str | None, testset: str | None) -> None:
    """Walk through the queue, or the items named. Each decision is saved at once.

    \b
    Example:
      goldspan review start
    """
    project = Project.open()
    queue = with_progress(load_queue, project, testset, ids, model_labelled=model_labelled)
    walk(project, queue.waiting, batch)


@click.command()
@ids_argument
@click.option("--model", help="The LLM. By default, `llm.model` in params.yaml.")
@testsets_option
@format_option()
def recheck(ids: tuple[str, ...], model: str | None, testset: str | None, form: str) -> None:
    """Ask an LLM whether the waiting answers are still right.

    The LLM also drafts new answers. It decides nothing: run `review start` afterwards.

    \b
    Example:
      goldspan review recheck
    """
    from goldspan.features.review import recheck as workflow

    result = with_progress(workflow.recheck, Project.open(), testset, ids, model)
    emit(result, form, render.recheck_text, failed=any(one.failure for one in result.items))
