"""`review agreement` and `audit`: how good a batch of labels is."""

import sys
from pathlib import Path

import click

from goldspan.features.review import agreement as agreement_workflow
from goldspan.features.review import audit as audit_workflow
from goldspan.features.review import render
from goldspan.features.review.cli.options import (
    testsets_option,
)
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_FINDINGS, say, with_progress
from goldspan.services.terminal.options import (
    emit,
    format_option,
    testset_and_format,
)


@click.command()
@click.argument("qrels", nargs=-1, type=click.Path(path_type=Path))
@click.option("--batch", metavar="NAME", help="Only this batch.")
@testsets_option
@format_option()
def agreement(qrels: tuple[Path, ...], batch: str | None, testset: str | None, form: str) -> None:
    """Show how well people agree in each batch.

    It gives Cohen's kappa and Krippendorff's alpha, and exits 1 if a batch's agreement is too low. If you
    name two or more QRELS files, one for each person, it compares those instead.

    \b
    Example:
      goldspan review agreement --batch march
    """
    if qrels:
        emit(agreement_workflow.qrels_agreement(qrels), form, render.qrels_text)
        return
    result = agreement_workflow.review_agreement(Project.open(), testset, batch)
    emit(result, form, render.agreements_text, failed=any(one.flagged for one in result.batches))


@click.command()
@click.option("--batch", metavar="NAME", help="The batch. By default, the one under audit or the latest.")
@click.option("--size", type=click.IntRange(1), help="Tasks to draw. By default, as `review.audit` says.")
@click.option("--seed", type=int, help="The random seed. By default, `review.audit.seed`.")
@testset_and_format
def audit(batch: str | None, size: int | None, seed: int | None, testset: str, form: str) -> None:
    """Draw a sample of a batch for an expert to check.

    Run it again afterwards for the error rate. The expert's labels are always kept. If the rate is surely
    above the limit, the rest of the batch is undone and must be labelled again, and the exit code is 1.

    \b
    Example:
      goldspan review audit --batch march
    """
    result = with_progress(audit_workflow.audit, Project.open(), testset, batch, size, seed)
    emit(result, form, render.audit_text)
    if sent := audit_workflow.send_sample(Project.open(), result):
        say(str(sent), err=True)
    if result.state == "returned":
        sys.exit(EXIT_FINDINGS)
