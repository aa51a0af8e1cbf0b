"""`review`: the group, and its commands for the queue and for single decisions."""

from functools import partial
from typing import Any, get_args

import click

from goldspan.core.model.item import Behavior
from goldspan.features.review import cli_batches as review_batches
from goldspan.features.review import decide as workflow
from goldspan.features.review.cli_batches import batch_option, model_labelled_option, testsets_option
from goldspan.features.review.cli_walk import not_blank, passage_numbers, walk
from goldspan.features.review.listing import load_queue
from goldspan.features.review.render import decided_text
from goldspan.features.review.render_tasks import queue_json, queue_text
from goldspan.features.review.shown import LastShown
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import as_json, say, showing_progress
from goldspan.services.terminal.options import emit, format_option

ids_argument = click.argument("ids", nargs=-1, metavar="[ID]...")
text_option = partial(click.option, type=not_blank, metavar="TEXT")


@click.group(commands=review_batches.COMMANDS)
def review() -> None:
    """Work through what needs a person, in the terminal or in Argilla."""


@review.command("list")
@ids_argument
@model_labelled_option
@testsets_option
@format_option()
def list_(ids: tuple[str, ...], model_labelled: bool, testset: str | None, form: str) -> None:
    """Show the queue, with most at stake first. With IDs, show those items' tasks in full."""
    project = Project.open()
    with showing_progress() as progress:
        queue = load_queue(project, testset, ids, progress, model_labelled=model_labelled)
    LastShown(project).note(queue.cases)
    say(as_json(queue_json(queue)) if form == "json" else queue_text(queue, in_full=bool(ids)))


@review.command()
@ids_argument
@model_labelled_option
@batch_option
@testsets_option
def start(ids: tuple[str, ...], model_labelled: bool, batch: str | None, testset: str | None) -> None:
    """Walk through the queue, or the items named. Each decision is saved at once."""
    project = Project.open()
    with showing_progress() as progress:
        queue = load_queue(project, testset, ids, progress, model_labelled=model_labelled)
    walk(project, queue.cases, batch)


@review.command()
@ids_argument
@click.option("--accept", is_flag=True, help="Take the proposed passages, and keep the answer.")
@click.option("--cause", help="With --accept, in place of IDs: every item that this one change touched.")
@click.option("--cite", type=passage_numbers, metavar="N,N|none", help="The passages to cite, by number.")
@text_option("--quote", "quotes", multiple=True, help="Another passage, or part of one.")
@click.option("--doc", help="The quote's document, where several hold it.")
@click.option("--start", "start_char", type=click.IntRange(0), help="The quote's offset, where it repeats.")
@text_option("--answer", help="A new reference answer.")
@text_option("--key-point", "key_points", multiple=True, help="Replaces the key points.")
@click.option("--behavior", type=click.Choice(get_args(Behavior)), help="A new expected behaviour.")
@click.option("--retire", is_flag=True, help="Stop asking this question.")
@click.option("--note", help="Kept with the decision.")
@click.option("--seen", metavar="DIGEST", help="From `review list`. By default, the last that was listed.")
@click.option("--amend", is_flag=True, help="Replace your own label in a disagreement.")
@batch_option
@testsets_option
@format_option()
def decide(
    ids: tuple[str, ...],
    accept: bool,
    cause: str | None,
    quotes: tuple[str, ...],
    doc: str | None,
    start_char: int | None,
    key_points: tuple[str, ...],
    seen: str | None,
    testset: str | None,
    form: str,
    **fields: Any,
) -> None:
    """Decide by flags what `review start` asks. Refused if the text has changed since it was listed."""
    changes = quotes or key_points or any(fields[name] is not None for name in ("cite", "answer", "behavior"))
    misuses = {
        "Give IDs or --cause, one of the two.": bool(ids) == bool(cause),
        "Say what you decide, such as --accept.": not (accept or changes or fields["retire"]),
        "--retire goes with no other decision.": fields["retire"] and (accept or changes),
        "--cause goes with --accept alone.": cause and (changes or not accept),
        "--accept takes the proposed passages; leave it out to choose others.": accept
        and (quotes or fields["cite"] is not None),
        "Passages, answers and --seen are for one ID.": len(ids) != 1
        and (seen or quotes or key_points or fields["cite"] or fields["answer"]),
        "--doc and --start go with --quote.": not quotes and (doc or start_char is not None),
    }
    if misuse := next((text for text, present in misuses.items() if present), None):
        raise click.UsageError(misuse)
    located = tuple((quote, doc, start_char) for quote in quotes)
    decision = workflow.Decision(quotes=located, key_points=key_points or None, **fields)
    project = Project.open()
    chosen: workflow.Seen = dict.fromkeys(((testset, item_id) for item_id in ids), seen)
    if cause:
        chosen = workflow.of_cause(project, testset, cause, partial(say, err=True))
    emit(workflow.decide(project, chosen, decision), form, decided_text)
