"""`review`: its commands for the queue, for single decisions and for whole batches."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from goldspan.core.model.item import Behavior
from goldspan.features.review import agreement as agreement_workflow
from goldspan.features.review import apply as apply_workflow
from goldspan.features.review import audit as audit_workflow
from goldspan.features.review import decide as workflow
from goldspan.features.review import leads, offers
from goldspan.features.review import render as review_results
from goldspan.features.review.cli_server import server, setup
from goldspan.features.review.cli_walk import not_blank, passage_numbers, walk
from goldspan.features.review.listing import Queue, load_queue
from goldspan.features.review.render import decided_text
from goldspan.features.review.render_tasks import queue_json, queue_text
from goldspan.features.review.replacing import replace_words
from goldspan.features.review.rules.carry_over import Replacement
from goldspan.features.review.shown import LastShown
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import EXIT_FINDINGS, as_json, say, with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    force_option,
    format_option,
    testset_and_format,
)

ids_argument = click.argument("ids", nargs=-1, metavar="[ID]...")
text_option = partial(click.option, type=not_blank, metavar="TEXT")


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
    "--model-labelled", is_flag=True, help="Include model-labelled items that no person has confirmed."
)


@click.group()
def review() -> None:
    """Work through what needs a person, in the terminal, on a labelling server or in a sheet.

    \b
    Example:
      goldspan review list
      goldspan review start
    """


review.add_command(server)
review.add_command(setup)


@review.command()
@batch_option
@click.option("--prune", is_flag=True, help="Withdraw records that no task needs and nobody has worked on.")
@model_labelled_option
@testsets_option
@format_option()
def push(batch: str | None, prune: bool, model_labelled: bool, testset: str | None, form: str) -> None:
    """Send the queue to the labelling server that `review.backend` names.

    Set ARGILLA_API_URL and ARGILLA_API_KEY, or LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY.

    \b
    Example:
      goldspan review push --batch march
    """
    from goldspan.features.review import push as workflow

    result = with_progress(
        workflow.push, Project.open(), testset, batch, prune=prune, model_labelled=model_labelled
    )
    emit(result, form, str)


@review.command()
@testsets_option
@format_option()
def pull(testset: str | None, form: str) -> None:
    """Fetch people's labels from the server into reviews.jsonl.

    \b
    Example:
      goldspan review pull
    """
    from goldspan.features.review import pull as workflow

    result = with_progress(workflow.pull, Project.open(), testset)
    emit(result, form, review_results.pull_text)


@review.command("export")
@click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--for", "person", type=not_blank, metavar="PERSON", help="Only what this person may answer.")
@batch_option
@model_labelled_option
@force_option
@testsets_option
@format_option()
def export_sheet(
    sheet: Path, person: str | None, batch: str | None, testset: str | None, form: str, **flags: Any
) -> None:
    """Write the queue as an Excel sheet. Each row has the old and new text, and a list of decisions.

    \b
    Example:
      goldspan review export queue.xlsx --for expert@example.org
    """
    from goldspan.features.review.sheet.writing import write_sheet

    if sheet.suffix.lower() != ".xlsx":
        raise click.BadParameter("end its name with .xlsx", param_hint="SHEET")
    result = with_progress(write_sheet, Project.open(), sheet, testset, batch, person, **flags)
    emit(result, form, review_results.sheet_text)


@review.command("import")
@click.argument("sheet", type=EXISTING_FILE)
@click.option(
    "--by", required=True, type=not_blank, metavar="PERSON", help="Their e-mail address, or roster name."
)
@format_option()
def import_sheet(sheet: Path, by: str, form: str) -> None:
    """Store one person's decisions from a filled sheet.

    A decision does not count if its text has changed since the export.

    \b
    Example:
      goldspan review import queue.xlsx --by expert@example.org
    """
    from goldspan.features.review.sheet.reading import read_sheet

    result = with_progress(read_sheet, Project.open(), sheet, by.strip())
    emit(result, form, partial(review_results.pull_text, asking="export"))


@review.command()
@testsets_option
@format_option()
def apply(testset: str | None, form: str) -> None:
    """Write the settled labels into the items. Run it after `review pull` or a merge.

    \b
    Example:
      goldspan review apply
    """
    result = with_progress(apply_workflow.apply, Project.open(), testset)
    emit(result, form, review_results.apply_text)


@review.command()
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
        emit(agreement_workflow.qrels_agreement(qrels), form, review_results.qrels_text)
        return
    result = agreement_workflow.review_agreement(Project.open(), testset, batch)
    emit(result, form, review_results.agreements_text, failed=any(one.flagged for one in result.batches))


@review.command()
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
    emit(result, form, review_results.audit_text)
    if sent := audit_workflow.send_sample(Project.open(), result):
        say(str(sent), err=True)
    if result.state == "returned":
        sys.exit(EXIT_FINDINGS)


@review.command("list")
@ids_argument
@click.option(
    "--cause", "causes", multiple=True, metavar="ID", help="Show each item that this cause touched."
)
@model_labelled_option
@testsets_option
@format_option()
def list_(
    ids: tuple[str, ...], causes: tuple[str, ...], model_labelled: bool, testset: str | None, form: str
) -> None:
    """Show the queue, with what probably changes an answer first. With IDs, show those tasks in full.

    \b
    Example:
      goldspan review list
      goldspan review list hotel-cap
    """
    project = Project.open()
    queue = with_progress(load_queue, project, testset, ids, model_labelled=model_labelled)
    if causes:
        queue = Queue(offers.touched_by(queue, causes), [])
    LastShown(project).note(queue.waiting)
    text = partial(queue_text, in_full=bool(ids), folding=not causes)
    say(as_json(queue_json(queue)) if form == "json" else text(queue))


@review.command()
@ids_argument
@model_labelled_option
@batch_option
@testsets_option
def start(ids: tuple[str, ...], model_labelled: bool, batch: str | None, testset: str | None) -> None:
    """Walk through the queue, or the items named. Each decision is saved at once.

    \b
    Example:
      goldspan review start
    """
    project = Project.open()
    queue = with_progress(load_queue, project, testset, ids, model_labelled=model_labelled)
    walk(project, queue.waiting, batch)


@review.command()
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
@click.option("--note", help="Kept with the decision.")
@click.option(
    "--seen",
    metavar="DIGEST",
    help="For scripts: the task's `seen` digest. Fails if the text has changed since.",
)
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
        emit(settled.decided, form, decided_text)
        for line in review_results.left_lines(settled):
            say(line, err=True)
        return
    if update or candidate:
        decision = offers.taking(project, testset, ids, decision, candidate, updating=update)
    chosen: workflow.Seen = dict.fromkeys(((testset, item_id) for item_id in ids), seen)
    emit(workflow.decide(project, chosen, decision), form, decided_text)


@review.command()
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
    emit(result, form, partial(review_results.replaced_text, dry_run=dry_run))


@review.command()
@ids_argument
@click.option("--model", help="The LLM. By default, `llm.model` in params.yaml.")
@testsets_option
@format_option()
def recheck(ids: tuple[str, ...], model: str | None, testset: str | None, form: str) -> None:
    """Ask an LLM whether the waiting answers are still right.

    The LLM also drafts new answers. It decides nothing: run `review start` afterwards.

    \b
    Example:
      goldspan review recheck
    """
    from goldspan.features.review import recheck as workflow

    result = with_progress(workflow.recheck, Project.open(), testset, ids, model)
    emit(result, form, review_results.recheck_text, failed=any(one.failure for one in result.items))


@review.command()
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
@click.option("--note", help="Kept with the decision.")
@click.option(
    "--seen",
    metavar="DIGEST",
    help="For scripts: the task's `seen` digest. Fails if the text has changed since.",
)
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
    emit(result, form, review_results.dismissed_text)
