"""`run` and `score`."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path

import click

from goldspan.core.model.item import Split
from goldspan.core.text.messages import counted
from goldspan.features.evaluate.cli import options
from goldspan.features.evaluate.cli.options import WRITTEN, shown
from goldspan.services.terminal.console import EXIT_FINDINGS, say, showing_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    force_option,
    format_option,
    testset_option,
)

_FAILURES_SHOWN = 10


@click.command()
@click.option(
    "--system", help="`bm25`, MODULE:FUNCTION or an http address. By default, `run.system` in params.yaml."
)
@click.option("--output", "-o", type=WRITTEN, help="The run file. By default, under manifests/runs/.")
@click.option("--fresh", is_flag=True, help="Forget the replies of an unfinished run.")
@force_option
@testset_option
@options.split_option
@format_option()
def run(
    system: str | None, output: Path | None, fresh: bool, force: bool, testset: str, split: Split, form: str
) -> None:
    """Ask a system every question, and print the path of the run file.

    A run that was stopped, or in which some questions failed, goes on where it left off.

    \b
    Example:
      goldspan run --system my_rag:ask
    """
    from goldspan.features.evaluate.run import run_system, split_options
    from goldspan.features.evaluate.score import open_scoring_set
    from goldspan.services.repository.outputs import guard_output
    from goldspan.services.repository.project import Project

    guard_output(output, force=force)
    with showing_progress() as progress:
        outcome = run_system(
            open_scoring_set(Project.open(), testset, split, progress), system, output, fresh
        )
    options.warn(outcome.warnings)
    outcome = replace(outcome, path=shown(outcome.path))
    resumed = f" ({outcome.resumed:,} from an unfinished run)" if outcome.resumed else ""
    notes = [f"{item_id}: {cause}" for item_id, cause in list(outcome.failures.items())[:_FAILURES_SHOWN]]
    notes.append(f"{outcome.system}: {counted(outcome.replies, 'reply', 'replies')}{resumed}.")
    if outcome.failures:
        notes.append(
            f"No reply to {counted(len(outcome.failures), 'question')}. Run this again to ask only those."
        )
    else:
        where = split_options(testset, split)
        notes.append(f"Next: goldspan score {shlex.quote(outcome.path)}{where}")
    say("\n".join(notes), err=True)
    emit(outcome, form, lambda _: outcome.path, failed=bool(outcome.failures))


@click.command()
@click.argument("run_path", metavar="RUN", type=EXISTING_FILE)
@options.qrels_option
@click.option("--relevant", type=click.IntRange(1), help="With --qrels: the lowest relevant grade (1).")
@click.option(
    "--k",
    "-k",
    "ranks",
    type=click.IntRange(1, 10_000),
    multiple=True,
    help="Score the top K passages, in place of `scoring.k`. Repeat it for more ranks.",
)
@options.judge_option
@click.option("--save", metavar="NAME", help="Also write a summary with no text under scores/, to commit.")
@click.option(
    "--baseline",
    metavar="NAME",
    help="The earlier result that the gates compare with. By default, `gates.baseline`.",
)
@click.option("--all", "everything", is_flag=True, help="Show every metric, slice and failure.")
@click.option("--output", "-o", type=WRITTEN, help="Save the result here, not under manifests/results/.")
@force_option
@testset_option
@options.split_option
@format_option("markdown")
def score(
    run_path: Path,
    qrels: Path | None,
    relevant: int | None,
    ranks: tuple[int, ...],
    judges: tuple[str, ...],
    save: str | None,
    baseline: str | None,
    everything: bool,
    output: Path | None,
    force: bool,
    testset: str,
    split: Split,
    form: str,
) -> None:
    """Score RUN, a JSONL or TREC file, and assign each failure to a layer. Exits 1 if a gate fails.

    \b
    Example:
      goldspan score manifests/runs/bm25-main-dev.jsonl --save v1
    """
    from goldspan.features.evaluate.render.scores import result_text
    from goldspan.features.evaluate.results import result_json, save_result
    from goldspan.services.repository.outputs import guard_output

    if (qrels and (judges or save or baseline)) or (relevant and not qrels):
        raise click.UsageError("--relevant goes with --qrels, and --judge, --save and --baseline without it.")
    guard_output(output, force=force, inputs=[run_path, qrels])
    if qrels:
        from goldspan.features.evaluate.qrels import score_qrels

        result = score_qrels(run_path, qrels, ranks, relevant or 1)
        if output:
            save_result(output, result)
    else:
        from goldspan.features.evaluate.history import summary_file
        from goldspan.features.evaluate.score import open_scoring_set, score_and_save, scoring_settings
        from goldspan.services.repository.project import Project
        from goldspan.services.search.passages import read_run

        project = Project.open()
        settings = scoring_settings(project, ranks, judges or None)
        with showing_progress() as progress:
            scoring_set = open_scoring_set(project, testset, split, progress)
            result, output = score_and_save(
                scoring_set, read_run(run_path), settings, output, baseline=baseline, save=save
            )
    options.warn(result.warnings)
    say(
        result_json(result, indent=2)
        if form == "json"
        else result_text(result, form == "markdown", everything)
    )
    if result.holdout:
        say(f"This use is logged in testsets/{testset}/holdout_uses/. Commit that file.", err=True)
    if output:
        say(f"Saved as {shown(output)}", err=True)
    if save:
        say(f"The summary is {summary_file(testset, split, save)}. Commit that file.", err=True)
    if not result.passed:
        sys.exit(EXIT_FINDINGS)
