"""`logs` and `badcase`."""

from pathlib import Path
from typing import Any

import click

from goldspan.features.logs.bad_cases import record_bad_case, record_feedback
from goldspan.features.logs.drift import log_drift
from goldspan.features.logs.query_logs import LogFile
from goldspan.features.logs.render import drift_text, recorded_text, sampled_text
from goldspan.features.logs.rules.bad_cases import BadCase
from goldspan.features.logs.rules.exchanges import Exchange
from goldspan.features.logs.sample import sample_log
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    column_option,
    emit,
    encoding_option,
    testset_and_format,
)

_DEFAULT_SIZE = 100


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--size", type=click.IntRange(1, 100_000), help=f"Questions to sample.  [default: {_DEFAULT_SIZE}]"
)
@click.option("--drift", is_flag=True, help="Add nothing; name the log's topics that the testset lacks.")
@column_option
@encoding_option
@testset_and_format
def logs(file: Path, size: int | None, drift: bool, testset: str, form: str, **reading: Any) -> None:
    """Add a redacted, stratified sample of a query log to the inbox, as drafts.

    FILE is JSONL, CSV or another table with a `question` or `query` column. Its other fields, all
    optional, are answer, history, conversation, ticket, speaker, turn, time and count.

    \b
    Example:
      goldspan logs queries.jsonl --size 200
    """
    if drift and size:
        raise click.UsageError("--drift takes no sample; leave out --size.")
    project, log = Project.open(), LogFile(file, **reading)
    if drift:
        emit(with_progress(log_drift, project, testset, log), form, drift_text)
    else:
        sampled = with_progress(sample_log, project, testset, log, size or _DEFAULT_SIZE)
        emit(sampled, form, lambda result: sampled_text(result, testset))


@click.command()
@click.argument("file", type=EXISTING_FILE, required=False)
@click.option("--question", "-q", default="", help="What the user asked.")
@click.option("--wrong-answer", "-w", default="", help="What the system answered.")
@click.option("--ticket", default="", help="The id or address of the ticket or incident.")
@click.option("--answer", "-a", default="", help="The right answer, if it is known.")
@click.option("--quote", "quotes", multiple=True, help="Evidence for the right answer, word for word.")
@click.option("--comment", default="", help="What was wrong.")
@click.option("--bad", multiple=True, metavar="RATING", help="A rating in FILE that marks a bad case.")
@column_option
@encoding_option
@testset_and_format
def badcase(
    file: Path | None,
    quotes: tuple[str, ...],
    bad: tuple[str, ...],
    columns: tuple[str, ...],
    encoding: str,
    testset: str,
    form: str,
    **texts: str,
) -> None:
    """Turn wrong answers into regression items that keep the answer and its ticket.

    Give one case with --question, or a feedback FILE with a `question` column. Its other fields, all
    optional, are wrong_answer, right_answer, ticket, rating, thumbs_down, comment, quote, history and
    conversation.

    \b
    Example:
      goldspan badcase -q "Hotel cap in Berlin?" --wrong-answer "200 EUR" --ticket INC-7
    """
    if file and (quotes or any(texts.values())):
        raise click.UsageError("Give a feedback FILE or the options of one case, not both.")
    if file:
        recorded = record_feedback(Project.open(), testset, LogFile(file, columns, encoding), bad)
    elif texts["question"] and not (bad or columns):
        given = {name: text.strip() for name, text in texts.items()}
        exchange = Exchange(given["question"], given["wrong_answer"], ticket=given["ticket"])
        quotes = tuple(filter(str.strip, quotes))
        case = BadCase(exchange, given["ticket"], given["answer"], given["comment"], quotes)
        recorded = record_bad_case(Project.open(), testset, case)
    else:
        raise click.UsageError("Give a feedback FILE, or --question. --bad and --column go with a FILE.")
    emit(recorded, form, lambda result: recorded_text(result, testset))
