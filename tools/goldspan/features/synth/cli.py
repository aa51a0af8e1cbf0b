"""`synth` and `vary`."""

from pathlib import Path
from typing import Any, get_args

import click

from goldspan.features.synth.render import synth_text
from goldspan.features.synth.rules.kinds import Kind
from goldspan.features.synth.rules.outcome import SynthResult
from goldspan.features.synth.rules.prompts import Variation
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import (
    EXISTING_FILE,
    emit,
    encoding_option,
    testset_and_format,
)

_model_option = click.option("--model", help="The LLM's name, in place of `llm.model`.")


@click.command()
@click.option(
    "--size", type=click.IntRange(1, 100_000), default=10, show_default=True, help="Questions wanted."
)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(get_args(Kind)), help="Only these kinds.")
@click.option("--doc", "doc_ids", multiple=True, metavar="DOC_ID", help="Start only from these documents.")
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives other questions.")
@_model_option
@testset_and_format
def synth(size: int, testset: str, form: str, **choices: Any) -> None:
    """Have the LLM at OPENAI_BASE_URL draft questions where the testset has gaps. Experimental.

    Questions that pass the checks go to the inbox as model-labelled drafts. Exits 1 if none passes, or if
    the budget or the server stops the run. Run it again to continue.

    \b
    Example:
      goldspan synth --size 10
    """
    from goldspan.features.synth.synth import synthesize

    result = with_progress(synthesize, Project.open(), testset, size, **choices)
    emit(result, form, lambda _: synth_text(result, testset, "question", size), failed=_fell_short(result))


@click.command()
@click.argument("item_ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--kind", "kinds", multiple=True, type=click.Choice(get_args(Variation)), help="Only these kinds."
)
@click.option(
    "--glossary",
    "file",
    type=EXISTING_FILE,
    help="A table with `term` and `synonyms` columns, or a YAML or JSON mapping. Adds to `vary.glossary`.",
)
@click.option("--size", type=click.IntRange(1), help="The most items to vary.")
@click.option("--holdout", is_flag=True, help="Vary holdout items too; their variants show in the inbox.")
@click.option("--no-llm", is_flag=True, help="Use the glossary alone.")
@_model_option
@encoding_option
@testset_and_format
def vary(file: Path | None, no_llm: bool, encoding: str, testset: str, form: str, **choices: Any) -> None:
    """Make paraphrases and adversarial variants of the named items, or of all ready ones. Experimental.

    Paraphrases and synonyms keep the item's evidence, and the other variants are drafts. A glossary needs
    no LLM. Exits 1 if no variant is made, or if the budget or the server stops the run.

    \b
    Example:
      goldspan vary hotel-cap --glossary terms.csv --no-llm
    """
    from goldspan.features.synth import vary as workflow
    from goldspan.features.synth.glossary_file import read_glossary

    if no_llm and set(choices["kinds"]) - {"synonym"}:
        raise click.UsageError("Only the kind `synonym` can be made with --no-llm.")
    project, glossary = Project.open(), read_glossary(file, encoding) if file else None
    result = with_progress(workflow.vary, project, testset, glossary=glossary, use_llm=not no_llm, **choices)
    emit(result, form, lambda _: synth_text(result, testset, "variant"), failed=_fell_short(result))


def _fell_short(result: SynthResult) -> bool:
    return bool(result.unfinished) or not (result.added or result.known)
