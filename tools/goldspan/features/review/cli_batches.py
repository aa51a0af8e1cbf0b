"""The `review` commands that work on whole batches."""

import re
import sys
from pathlib import Path

import click

from goldspan.features.review import agreement as agreement_workflow
from goldspan.features.review import apply as apply_workflow
from goldspan.features.review import audit as audit_workflow
from goldspan.features.review import render as review_results
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_FINDINGS, say, showing_progress
from goldspan.services.terminal.options import emit, format_option, testset_option


def _batch_name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,60}", text):
        raise click.BadParameter("use up to 60 letters, digits, dots and hyphens")
    return text


testsets_option = click.option("--testset", metavar="NAME", help="Only this folder under testsets/.")
batch_option = click.option(
    "--batch",
    type=_batch_name,
    metavar="NAME",
    help="The batch that new tasks join. By default, today's date.",
)
model_labelled_option = click.option(
    "--model-labelled", is_flag=True, help="Also the ready items that no person has confirmed."
)


@click.command()
@batch_option
@click.option("--prune", is_flag=True, help="Withdraw records that no task needs and nobody has worked on.")
@model_labelled_option
@testsets_option
@format_option()
def push(batch: str | None, prune: bool, model_labelled: bool, testset: str | None, form: str) -> None:
    """Send what waits for people to the Argilla at ARGILLA_API_URL, with the key in ARGILLA_API_KEY."""
    from goldspan.features.review import push as workflow

    with showing_progress() as progress:
        result = workflow.push(
            Project.open(), testset, batch, progress, prune=prune, model_labelled=model_labelled
        )
    emit(result, form, str)


@click.command()
@testsets_option
@format_option()
def pull(testset: str | None, form: str) -> None:
    """Store Argilla's submitted responses in reviews.jsonl."""
    from goldspan.features.review import pull as workflow

    with showing_progress() as progress:
        result = workflow.pull(Project.open(), testset, progress)
    emit(result, form, review_results.pull_text)


@click.command()
@testsets_option
@format_option()
def apply(testset: str | None, form: str) -> None:
    """Change the items whose labels are settled."""
    with showing_progress() as progress:
        result = apply_workflow.apply(Project.open(), testset, progress)
    emit(result, form, review_results.apply_text)


@click.command()
@click.argument("qrels", nargs=-1, type=click.Path(path_type=Path))
@click.option("--batch", metavar="NAME", help="Only this batch.")
@testsets_option
@format_option()
def agreement(qrels: tuple[Path, ...], batch: str | None, testset: str | None, form: str) -> None:
    """Report Cohen's kappa and Krippendorff's alpha for each batch, and exit 1 if one is flagged.

    Given two or more QRELS files, one for each person, compare those instead.
    """
    if qrels:
        emit(agreement_workflow.qrels_agreement(qrels), form, review_results.qrels_text)
        return
    result = agreement_workflow.review_agreement(Project.open(), testset, batch)
    emit(result, form, review_results.agreements_text, failed=any(one.flagged for one in result.batches))


@click.command()
@click.option("--batch", metavar="NAME", help="By default one under audit, or the one judged last.")
@click.option("--size", type=click.IntRange(1), help="Tasks to draw. By default, as `review.audit` says.")
@click.option("--seed", type=int, help="For the draw. By default, `review.audit.seed`.")
@testset_option
@format_option()
def audit(batch: str | None, size: int | None, seed: int | None, testset: str, form: str) -> None:
    """Draw a sample of a batch for an expert. Run it again for the error rate.

    Above the limit, the whole batch is undone and labelled again, and the exit code is 1.
    """
    with showing_progress() as progress:
        result = audit_workflow.audit(Project.open(), testset, batch, size, seed, progress)
    emit(result, form, review_results.audit_text)
    if sent := audit_workflow.send_sample(Project.open(), result):
        say(str(sent), err=True)
    if result.state == "returned":
        sys.exit(EXIT_FINDINGS)


COMMANDS = [push, pull, apply, agreement, audit]
