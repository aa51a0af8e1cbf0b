"""`list`."""

from collections.abc import Callable
from typing import Any, get_args

import click

from goldspan.core.model.item import SPLITS, Behavior, Difficulty, QueryType, Risk
from goldspan.services.terminal.console import as_json, say, with_progress
from goldspan.services.terminal.options import testset_and_format


def _filter(flag: str, field: str, values: tuple[str, ...], text: str) -> Callable[[Any], Any]:
    return click.option(
        flag, field, type=click.Choice(values, case_sensitive=False), multiple=True, help=text
    )


@click.command("list")
@click.argument("words", nargs=-1)
@_filter("--split", "split", SPLITS, "The holdout's text is shown only if it is named here.")
@_filter(
    "--state",
    "state",
    ("ok", "review", "draft", "retired", "waiting"),
    "`waiting` is all that `goldspan review list` shows.",
)
@click.option("--tag", multiple=True, help="One of the item's tags.")
@_filter("--type", "query_type", (*get_args(QueryType), "unset"), "The query type.")
@_filter("--risk", "hallucination_risk", (*get_args(Risk), "unset"), "The risk of hallucination.")
@_filter("--difficulty", "difficulty", (*get_args(Difficulty), "unset"), "The difficulty.")
@_filter("--behavior", "expected_behavior", get_args(Behavior), "The expected behaviour.")
@click.option(
    "--doc",
    "--document",
    "document",
    multiple=True,
    metavar="PATH",
    help="A document or a folder of the evidence.",
)
@testset_and_format
def list_(words: tuple[str, ...], testset: str, form: str, **wanted: tuple[str, ...]) -> None:
    """List the items that match every filter, and have all WORDS in their question, answer or evidence.

    Repeat a filter to allow several values.

    \b
    Example:
      goldspan list --split dev hotel
    """
    from goldspan.features.browse.listing import list_items
    from goldspan.features.browse.render import listing_json, listing_note, listing_text
    from goldspan.services.repository.project import Project

    listing = with_progress(list_items, Project.open(), testset, wanted, words)
    say(as_json(listing_json(listing)) if form == "json" else listing_text(listing))
    say(listing_note(listing), err=True)
