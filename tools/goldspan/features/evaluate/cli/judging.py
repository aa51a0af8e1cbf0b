"""`judge sample` and `judge fit`."""

from functools import partial
from pathlib import Path
from typing import Literal

import click

from goldspan.features.evaluate.cli import options
from goldspan.services.terminal.console import say, showing_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    encoding_option,
    force_option,
    format_option,
)

_Metric = Literal["correctness", "faithfulness"]
_metric_option = partial(
    click.option,
    "--metric",
    type=click.Choice(["correctness", "faithfulness"]),
    help="Whether an answer agrees with its reference, or rests on the retrieved passages.",
)


@click.group()
def judge() -> None:
    """Fit a judge to your team's labels.

    \b
    Example:
      goldspan judge sample result.json -o labels.xlsx
      goldspan judge fit ours result.json labels.xlsx --metric correctness
      goldspan score run.jsonl --judge ours
    """


@judge.command()
@click.argument("result", type=EXISTING_FILE)
@click.option(
    "--output",
    "-o",
    type=options.WRITTEN,
    default="labels.csv",
    show_default=True,
    help="A CSV, Excel or JSONL file.",
)
@click.option(
    "--size", "-n", type=click.IntRange(1), default=200, show_default=True, help="How many answers."
)
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed draws another sample.")
@_metric_option(default="correctness", show_default=True)
@force_option
@format_option()
def sample(result: Path, output: Path, size: int, seed: int, metric: _Metric, force: bool, form: str) -> None:
    """Write a sheet of answers for people to label.

    The answers are a random sample of RESULT.

    \b
    Example:
      goldspan judge sample manifests/results/run.json -o labels.xlsx
    """
    from goldspan.features.evaluate.sample import write_sample
    from goldspan.services.repository.project import Project

    sheet = write_sample(Project.open(), result, output, metric, size, seed, force=force)
    options.warn(sheet.warnings)
    asked = "is it right?" if metric == "correctness" else "does it say only what the passages say?"
    say(
        f"Drew {sheet.rows:,} of {sheet.of:,} answers. Under `label`, write yes or no: {asked}",
        err=True,
    )
    emit(sheet, form, lambda _: sheet.path)


@judge.command()
@click.argument("name")
@click.argument("result", type=EXISTING_FILE)
@click.argument("labels", type=EXISTING_FILE)
@_metric_option(required=True)
@click.option(
    "--model",
    metavar="NAME",
    help="Fine-tune this encoder: a Hugging Face name or a folder. Needs the `models` extra.",
)
@click.option("--epochs", type=click.IntRange(1, 100), help="With --model: passes over the examples (3).")
@click.option(
    "--max-tokens",
    type=click.IntRange(16, 8192),
    help="With --model: how much it reads of each example (256).",
)
@click.option(
    "--relevant", type=click.IntRange(1), help="Where labels are grades: the lowest that counts as yes."
)
@encoding_option
@format_option()
def fit(
    name: str,
    result: Path,
    labels: Path,
    metric: _Metric,
    model: str | None,
    epochs: int | None,
    max_tokens: int | None,
    relevant: int | None,
    encoding: str,
    form: str,
) -> None:
    """Fit a judge to people's labels.

    LABELS is a table with `id` and `label` for answers in RESULT, such as the sheet of `judge sample`.
    The judge is written to judges/NAME/.

    \b
    Example:
      goldspan judge fit ours manifests/results/run.json labels.xlsx --metric correctness
    """
    from goldspan.features.evaluate.fit import fit_judge
    from goldspan.features.evaluate.render.fitting import fit_text
    from goldspan.features.evaluate.tuning import Tuning
    from goldspan.services.repository.project import Project

    if (epochs or max_tokens) and not model:
        raise click.UsageError("--epochs and --max-tokens go with --model.")
    tuning = Tuning(model, epochs or 3, max_tokens or 256) if model else None
    with showing_progress() as progress:
        outcome = fit_judge(
            Project.open(),
            name,
            result,
            labels,
            metric,
            tuning=tuning,
            relevant=relevant,
            encoding=encoding,
            progress=progress,
        )
    options.warn(outcome.warnings)
    emit(outcome, form, fit_text)
