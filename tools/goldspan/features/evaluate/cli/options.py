"""What the evaluating commands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from goldspan.core.model.errors import Finding
from goldspan.core.model.item import SPLITS
from goldspan.features.evaluate.rules.metrics import checked_metric
from goldspan.services.terminal.console import say
from goldspan.services.terminal.options import EXISTING_FILE

WRITTEN = click.Path(dir_okay=False, path_type=Path)

split_option = click.option(
    "--split",
    type=click.Choice(SPLITS),
    default="dev",
    show_default=True,
    help="The split to use. The holdout must match a release, and each use is logged.",
)
qrels_option = click.option(
    "--qrels", type=EXISTING_FILE, help="Score against these TREC judgments instead. Needs no repository."
)
judge_option = click.option(
    "--judge",
    "judges",
    multiple=True,
    metavar="NAME",
    help="A fitted judge, or else an LLM. Repeat it for a panel.",
)


def metric_name(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    """Checks the value of a --metric option."""
    try:
        return checked_metric(name) if name else None
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def warn(warnings: Iterable[Finding]) -> None:
    """Prints warnings to standard error."""
    say("\n".join(map(str, warnings)), err=True)


def shown(path: Path | str) -> str:
    """Spells a path as short as it can be typed here."""
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else str(path)
