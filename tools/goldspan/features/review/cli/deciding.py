"""`review decide`, `dismiss` and `replace`: decisions that are given as options."""

from functools import partial
from typing import Any, get_args

import click

from goldspan.core.model.item import Behavior
from goldspan.features.review import decide as workflow
from goldspan.features.review import leads, offers, render
from goldspan.features.review.cli.options import (
    batch_option,
    ids_argument,
    not_blank,
    note_option,
    passage_numbers,
    seen_option,
    testsets_option,
    text_option,
)
from goldspan.features.review.replacing import replace_words
from goldspan.features.review.rules.carry_over import Replacement
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import say
from goldspan.services.terminal.options import (
    emit,
    format_option,
)


@click.command()
@ids_argument
@click.option(
    "--accept", is_flag=True, help="Take the proposed passages, keep the answer, and dismiss new text."
)
@click.option("--update", is_flag=True, help="Accept, with the suggested question, answer and key points.")
@click.option(
    "--cause",
    "causes",
    multiple=True,
    metavar="ID",
    help="Decide all the items that this cause touched.",
)
@click.option(
    "--candidate",
    type=passage_numbers,
    default="none",
    metavar="N,N",
    help="Cite these candidates, by number.",
)
@click.option("--cite", type=passage_numbers, metavar="N,N|none", help="The passages to cite, by number.")
@click.option(
    "--adopt", type=passage_numbers, default="none", metavar="N,N", help="New text to cite as well."
)
@click.option(
    "--alternative-to", type=click.IntRange(1), metavar="N", help="Adopt it as this passage's alternative."
)
@text_option("--quote", "quotes", multiple=True, help="Another passage, or part of one.")
@click.option("--doc", help="The quote's document, if several documents contain it.")
@click.option(
    "--start",
    "start_char",
    type=click.IntRange(0),
    help="The quote's offset, if the document contains it twice or more.",
)
@text_option("--question", help="The question in new words.")
@text_option("--answer", help="A new reference answer.")
@text_option("--key-point", "key_points", multiple=True, help="Replaces the key points.")
@text_option("--forbid", multiple=True, help="Replaces the forbidden claims. Give - for none.")
@click.option("--behavior", type=click.Choice(get_args(Behavior)), help="A new expected behaviour.")
@click.option("--retire", is_flag=True, help="Stop asking this question.")
@note_option
@seen_option
@click.option("--amend", is_flag=True, help="Replace your own label in a disagreement.")
@batch_option
@testsets_option
@format_option()
def decide(
    ids: tuple[str, ...],
    accept: bool,
    update: bool,
    causes: tuple[str, ...],
    candidate: tuple[int, ...],
    quotes: tuple[str, ...],
    doc: str | None,
    start_char: int | None,
    key_points: tuple[str, ...],
    forbid: tuple[str, ...],
    seen: str | None,
    testset: str | None,
    form: str,
    **fields: Any,
) -> None:
    """Decide a task with options, without questions.

    It takes the same decisions as `review start`, and fails if the text has changed since you listed it.

    \b
    Example:
      goldspan review decide hotel-cap --update
      goldspan review decide hotel-cap --answer "Up to 120 EUR a night."
    """
    passages = quotes or candidate or fields["cite"] is not None
    written = key_points or forbid or fields["adopt"] or fields["question"] or fields["answer"]
    changes = passages or written or fields["behavior"]
    misuses = {
        "Give IDs or --cause, one of the two.": bool(ids) == bool(causes),
        "Say what you decide, such as --accept.": not (accept or update or changes or fields["retire"]),
        "--retire goes with no other decision.": fields["retire"] and (accept or update or changes),
        "--cause goes with --accept or --update alone.": causes and (changes or not (accept or update)),
        "--update takes the suggestion as it is; leave it out to write your own.": update and changes,
        "--accept takes the proposed passages; leave it out to choose others.": accept and passages,
        "Passages, answers and --seen are for one ID.": len(ids) != 1
        and (seen or quotes or candidate or written or fields["cite"]),
        "--alternative-to goes with --adopt.": fields["alternative_to"] and not fields["adopt"],
        "--doc and --start go with --quote.": not quotes and (doc or start_char is not None),
    }
    if misuse := next((text for text, present in misuses.items() if present), None):
        raise click.UsageError(misuse)
    located = tuple((quote, doc, start_char) for quote in quotes)
    forbidden = tuple(claim for claim in forbid if claim != "-") if forbid else None
    decision = workflow.Decision(
        quotes=located, key_points=key_points or None, forbidden_claims=forbidden, **fields
    )
    project = Project.open()
    if causes:
        settled = offers.decide_causes(project, testset, causes, decision, updating=update)
        emit(settled.decided, form, render.decided_text)
        for line in render.left_lines(settled):
            say(line, err=True)
        return
    if update or candidate:
        decision = offers.taking(project, testset, ids, decision, candidate, updating=update)
    chosen: workflow.Seen = dict.fromkeys(((testset, item_id) for item_id in ids), seen)
    emit(workflow.decide(project, chosen, decision), form, render.decided_text)


@click.command()
@ids_argument
@click.option(
    "--passage",
    "passages",
    type=passage_numbers,
    default="none",
    metavar="N,N",
    help="Dismiss only these passages.",
)
@click.option("--doc", help="Dismiss all of this document's text, for the IDs or for every item.")
@note_option
@seen_option
@testsets_option
@format_option()
def dismiss(
    ids: tuple[str, ...],
    passages: tuple[int, ...],
    doc: str | None,
    note: str | None,
    seen: str | None,
    testset: str | None,
    form: str,
) -> None:
    """Say that new text does not affect an item. It will not be shown again.

    \b
    Example:
      goldspan review dismiss hotel-cap --passage 2
      goldspan review dismiss --doc news.md
    """
    if doc and not (passages or seen):
        result = leads.dismiss_document(Project.open(), doc, ids, testset, note)
    elif len(ids) == 1 and not doc:
        result = leads.dismiss(Project.open(), ids[0], passages, testset, seen, note)
    else:
        raise click.UsageError("Give one ID, or --doc. --passage and --seen go with one ID and no --doc.")
    emit(result, form, render.dismissed_text)


@click.command()
@click.argument("old", type=not_blank)
@click.argument("new", type=not_blank)
@ids_argument
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@testsets_option
@format_option()
def replace(old: str, new: str, ids: tuple[str, ...], dry_run: bool, testset: str | None, form: str) -> None:
    """Replace a name in the wording of items.

    It changes the questions, answers and claims of the items that are not in the queue.

    \b
    Example:
      goldspan review replace TTS DSO --dry-run
    """
    result = replace_words(
        Project.open(), Replacement(old.strip(), new.strip()), ids, testset, dry_run=dry_run
    )
    emit(result, form, partial(render.replaced_text, dry_run=dry_run))
