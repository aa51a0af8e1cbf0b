"""Options that several commands share, and printing a result in the chosen format."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from goldspan.services.terminal.console import EXIT_FINDINGS, as_json, say

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

testset_option = click.option(
    "--testset", default="main", show_default=True, metavar="NAME", help="The folder under testsets/."
)
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="The file's encoding, such as gb18030."
)
column_option = click.option(
    "--column", "columns", multiple=True, metavar="FIELD=COLUMN", help="Read a field from this column."
)
force_option = click.option(
    "--force", is_flag=True, help="Overwrite even a file of the repository, or a sheet with edits."
)


def format_option(*more: str) -> Callable[[Command], Command]:
    """Makes the `--format` option, with `text`, `json` and any further choices."""
    choices = click.Choice(["text", "json", *more])
    return click.option("--format", "form", type=choices, default="text", help="How to print the result.")


def testset_and_format(command: Command) -> Command:
    """Adds `--testset` and the plain `--format`, with which most commands end."""
    return testset_option(format_option()(command))


def emit(result: T, form: str, as_text: Callable[[T], str], *, failed: bool = False) -> None:
    """Prints the result in the chosen format, and exits 1 if it `failed`."""
    say(as_json(result) if form == "json" else as_text(result))
    if failed:
        sys.exit(EXIT_FINDINGS)
