"""`compare` and `calibrate`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from goldspan.core.model.item import Split
from goldspan.features.evaluate.cli import options
from goldspan.services.terminal.console import say, showing_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    encoding_option,
    force_option,
    format_option,
    testset_option,
)

if TYPE_CHECKING:
    from goldspan.features.evaluate.rules.comparison import Comparison
    from goldspan.features.evaluate.rules.result import Result

_metric_option = partial(click.option, "--metric", callback=options.metric_name)


@click.command()
@click.argument("paths", metavar="A B", type=click.Path(path_type=Path), nargs=-1, required=True)
@_metric_option(help="The metric that decides. By default `pass`, or recall if there are no answers.")
@click.option(
    "--k",
    "-k",
    type=click.IntRange(1, 10_000),
    help="Score a run's top K passages. By default, the other result's K, or `scoring.k`.",
)
@click.option(
    "--shared", is_flag=True, help="If the testset or corpus has changed, compare the items that both have."
)
@click.option(
    "--rank", is_flag=True, help="Have judges order the answers of two or more runs. Needs no references."
)
@options.judge_option
@options.qrels_option
@click.option(
    "--output", "-o", type=options.WRITTEN, help="Also write the comparison here, as one HTML page."
)
@force_option
@testset_option
@options.split_option
@format_option("markdown")
def compare(
    paths: tuple[Path, ...],
    metric: str | None,
    k: int | None,
    shared: bool,
    rank: bool,
    judges: tuple[str, ...],
    qrels: Path | None,
    output: Path | None,
    force: bool,
    testset: str,
    split: Split,
    form: str,
) -> None:
    """Say whether B really differs from A. Each is a run, a result, or the name of a saved result.

    Exits 1 if B fails a gate that compares it with A.

    \b
    Example:
      goldspan compare v1 manifests/runs/http-main-dev.jsonl
    """
    from goldspan.features.evaluate import compare as workflow
    from goldspan.features.evaluate.render.comparisons import comparison_text, ranking_text
    from goldspan.services.repository.outputs import guard_output

    if len(paths) != 2 and not rank:
        raise click.UsageError("Name two files, A and B. Only --rank takes more.")
    if output and rank:
        raise click.UsageError("A ranking has no page. Leave out --output.")
    guard_output(output, force=force, inputs=[*paths, qrels])
    with showing_progress() as progress:
        sources = workflow.ResultLoader(testset, split, qrels, progress)
        if rank:
            from goldspan.features.evaluate.rank import rank_systems

            ranking = rank_systems(sources.scoring_set, paths, judges)
        else:
            found, a, b = workflow.compare(sources, paths[0], paths[1], metric, shared, judges or None, k)
    if rank:
        emit(ranking, form, lambda _: ranking_text(ranking, form == "markdown"))
        return
    options.warn(found.warnings)
    if output:
        _write_page(output, found, a, b)
    emit(
        found,
        form,
        lambda _: comparison_text(found, form == "markdown"),
        failed=not all(gate.passed for gate in found.gates),
    )


def _write_page(path: Path, found: "Comparison", *sides: "Result") -> None:
    from goldspan.features.evaluate.compare import project_if_any
    from goldspan.features.evaluate.render.compare_page import comparison_html
    from goldspan.features.evaluate.result_texts import result_texts
    from goldspan.services.repository.files import write_atomically

    project = project_if_any()
    write_atomically(path, comparison_html(found, *(result_texts(project, side) for side in sides)))
    say(f"The page is {options.shown(path)}", err=True)


@click.command()
@click.argument("judge", type=EXISTING_FILE)
@click.argument("human", type=EXISTING_FILE)
@_metric_option(help="The metric of a saved result. By default `correctness`, or else `pass`.")
@click.option("--relevant", type=click.IntRange(1), help="The lowest grade that counts as yes. For qrels, 1.")
@encoding_option
@format_option()
def calibrate(
    judge: Path, human: Path, metric: str | None, relevant: int | None, encoding: str, form: str
) -> None:
    """Compare the labels in JUDGE with people's in HUMAN, and estimate the true score from both.

    Each is TREC qrels, or a table with `id` and `label`; JUDGE may also be a saved result. People must have
    labelled a random sample of what the judge did.

    \b
    Example:
      goldspan calibrate manifests/results/run.json labels.xlsx --metric correctness
    """
    from goldspan.features.evaluate import calibrate as workflow
    from goldspan.features.evaluate.render.comparisons import calibration_text

    result = workflow.calibrate(judge, human, metric, relevant, encoding)
    options.warn(result.warnings)
    emit(result, form, calibration_text)
