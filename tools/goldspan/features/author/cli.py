"""`find`, `add`, `show`, `fmt`, `split` and the merge driver."""

import sys
from pathlib import Path
from typing import get_args

import click

from goldspan.core.model import item
from goldspan.core.text.messages import counted
from goldspan.features.author import fmt as fmt_workflow
from goldspan.features.author import show as show_workflow
from goldspan.features.author import split as split_workflow
from goldspan.features.author.add import add_item, history_of
from goldspan.features.author.merge import merge_files
from goldspan.features.author.render import item_text
from goldspan.features.author.render_split import split_text
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_FINDINGS, as_json, say, with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    format_option,
    testset_and_format,
)


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=5, show_default=True, help="Passages to show.")
@format_option()
def find(words: tuple[str, ...], limit: int, form: str) -> None:
    """Search the documents for a passage to quote. Passages that contain all WORDS come first.

    \b
    Example:
      goldspan find "private days" --limit 3
    """
    from goldspan.services.search import find as workflow

    found = with_progress(workflow.find, Project.open(), " ".join(words), limit)
    shown = (f"{p.doc_id}:{p.line}  {p.start_char}-{p.end_char}  {p.headings}\n  {p.text}" for p in found)
    emit(found, form, lambda _: "\n\n".join(shown) or "No passage matches.")


@click.command()
@click.option("--question", "-q", required=True, help="The question.")
@click.option("--answer", "-a", "ground_truth_answer", help="The reference answer.")
@click.option(
    "--quote", "quotes", multiple=True, help="Evidence, word for word. Repeat it for more passages."
)
@click.option(
    "--doc",
    "doc_ids",
    multiple=True,
    help="The quote's document, if several documents contain it. With no quote, the document is the label.",
)
@click.option(
    "--start",
    "starts",
    type=int,
    multiple=True,
    help="The quote's offset, if the document contains it twice or more.",
)
@click.option(
    "--history",
    multiple=True,
    metavar="TURN",
    help="An earlier turn, as `user: TEXT` or `assistant: TEXT`. Repeat it, in order.",
)
@click.option("--id", help="The item's id. By default, a hash of the question.")
@click.option(
    "--behavior",
    "expected_behavior",
    type=click.Choice(get_args(item.Behavior)),
    help="What the system should do. By default, answer.",
)
@click.option(
    "--type", "query_type", type=click.Choice(get_args(item.QueryType)), help="The kind of question."
)
@click.option("--difficulty", type=click.Choice(get_args(item.Difficulty)), help="How hard it is.")
@click.option(
    "--risk", "hallucination_risk", type=click.Choice(get_args(item.Risk)), help="The cost of an error."
)
@click.option(
    "--source", "data_source", type=click.Choice(get_args(item.DataSource)), help="Where it came from."
)
@click.option("--key-point", "key_points", multiple=True, help="Something that an answer must say.")
@click.option("--scope", "scopes", multiple=True, help="A scope that the asker has.")
@click.option("--group", help="Items of one group share a split.")
@click.option("--tag", "tags", multiple=True, help="A tag to slice scores by.")
@testset_and_format
def add(
    quotes: tuple[str, ...],
    doc_ids: tuple[str, ...],
    starts: tuple[int, ...],
    scopes: tuple[str, ...],
    history: tuple[str, ...],
    testset: str,
    form: str,
    **fields: object,
) -> None:
    """Add an item to the inbox, and pin its quotes.

    \b
    Example:
      goldspan add -q "Is a weekend stay insured?" -a "No." --quote "It does not cover private days"
    """
    given = {name: value for name, value in fields.items() if value is not None}
    given["history"] = history_of(history)
    asker = {"asker": {"scopes": scopes}} if scopes else {}
    added = add_item(Project.open(), testset, given | asker, quotes, doc_ids, starts)
    emit(added.stored(), form, lambda _: f"Added {added.id} to testsets/{testset}/inbox.jsonl")


@click.command()
@click.argument("item_id", metavar="ID")
@testset_and_format
def show(item_id: str, testset: str, form: str) -> None:
    """Show an item, its evidence in context, and the chunks that contain the evidence today.

    \b
    Example:
      goldspan show hotel-cap
    """
    shown = show_workflow.show(Project.open(), testset, item_id)
    say(as_json(shown.resolved.row()) if form == "json" else item_text(shown))


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change.")
@click.option(
    "--repin", multiple=True, metavar="ID", help="Pin this item's quotes again, after you edited them."
)
@format_option()
def fmt(check: bool, repin: tuple[str, ...], form: str) -> None:
    """Pin new quotes, and sort and format the files of every testset. Run it after you edit them.

    \b
    Example:
      goldspan fmt
      goldspan fmt --repin hotel-cap
    """
    result = with_progress(fmt_workflow.fmt, Project.open(), repin, write=not check)
    say("\n".join(map(str, result.warnings)), err=True)
    lines = [f"{'would change' if check else 'wrote'} {path}" for path in result.changed]
    lines += (
        [f"pinned the evidence of {counted(result.pinned, 'item')}"] if result.pinned and not check else []
    )
    emit(
        result,
        form,
        lambda _: "\n".join(lines) or "Nothing to change.",
        failed=bool(check and result.changed),
    )


@click.command()
@click.option("--next-release", is_flag=True, help="Add to a locked holdout too. Run `lock` after it.")
@click.option("--dry-run", is_flag=True, help="Write nothing.")
@testset_and_format
def split(next_release: bool, dry_run: bool, testset: str, form: str) -> None:
    """Move the inbox's ready items to dev or the holdout. Related questions go to the same split.

    An item that has a split never moves. An item that is related to both splits stays in the inbox, and
    the exit code is 1.

    \b
    Example:
      goldspan split --dry-run
    """
    result = split_workflow.split(Project.open(), testset, next_release=next_release, write=not dry_run)
    emit(result, form, lambda _: split_text(result, dry_run=dry_run), failed=bool(result.findings))


@click.command("merge-driver")
@click.argument("base", type=EXISTING_FILE)
@click.argument("ours", type=EXISTING_FILE)
@click.argument("theirs", type=EXISTING_FILE)
@click.argument("name", default="")
def merge_driver(base: Path, ours: Path, theirs: Path, name: str) -> None:
    """Merge two versions of a testset's file, item by item, and write the result to OURS.

    Git runs this for you, after `goldspan init` has been run in the clone. NAME is the file's path in the
    repository. Exits 1 if it leaves conflict markers.

    \b
    Example:
      goldspan merge-driver base.jsonl ours.jsonl theirs.jsonl testsets/main/dev.jsonl
    """
    if not merge_files(base, ours, theirs, name):
        sys.exit(EXIT_FINDINGS)
