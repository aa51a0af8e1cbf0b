"""`import` and `export`."""

from pathlib import Path
from typing import Any

import click

from goldspan.core.model.item import SPLITS, Split
from goldspan.features.exchange import render
from goldspan.features.exchange.formats import READERS, WRITERS
from goldspan.features.exchange.formats.incoming import ImportRequest
from goldspan.services.repository.project import Project
from goldspan.services.terminal.options import (
    column_option,
    emit,
    encoding_option,
    force_option,
    testset_and_format,
)

_SOURCE = click.Path(exists=True, path_type=Path)


@click.command("import")
@click.argument("kind", metavar="FORMAT", type=click.Choice([*READERS, "chunks"], case_sensitive=False))
@click.argument("path", type=_SOURCE)
@click.option(
    "--split", type=click.Choice(SPLITS), default="inbox", show_default=True, help="Where ready items go."
)
@column_option
@click.option(
    "--chunks", type=_SOURCE, help="The old manifest or chunk dump that a column of chunk ids refers to."
)
@click.option(
    "--match",
    type=click.Choice(["all", "any"]),
    help="If a question has several chunk ids or passages: are all needed, or is any one enough?",
)
@click.option(
    "--replace", is_flag=True, help="For `chunks`: overwrite an older dump and documents that differ."
)
@click.option("--dry-run", is_flag=True, help="Say what would happen to each row, and write nothing.")
@encoding_option
@testset_and_format
def import_(
    kind: str,
    split: Split,
    chunks: Path | None,
    replace: bool,
    dry_run: bool,
    testset: str,
    form: str,
    **reading: Any,
) -> None:
    """Add the questions in PATH to the testset, with their documents if the format has them.

    FORMAT is table (CSV, TSV or xlsx), flat (a testset of chunk ids), squad, chroma, legalbench, ragas,
    deepeval, hotpotqa, multihop-rag, beir or msmarco. A second run adds nothing. A row whose quote is
    not found becomes a draft. Exits 1 if an edit in an exported table is refused.

    FORMAT chunks takes your own chunks or a vector store's dump, and rebuilds the documents from them.

    \b
    Example:
      goldspan import table questions.xlsx --dry-run
      goldspan import table questions.xlsx
    """
    project, request = Project.open(), ImportRequest(**reading)
    if kind == "chunks":
        if dry_run:
            raise click.UsageError("--dry-run is for questions, not for chunks.")
        from goldspan.features.exchange.import_chunks import import_chunks

        emit(import_chunks(project, request, replace), form, render.imported_chunks_text)
        return
    from goldspan.features.exchange.import_items import import_items

    result = import_items(project, testset, kind, request, split, chunks, dry_run=dry_run)
    emit(result, form, render.imported_text, failed=bool(result.refused))


@click.command()
@click.argument(
    "kind",
    metavar="FORMAT",
    type=click.Choice(["table", "template", *WRITERS, "chunks"], case_sensitive=False),
)
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--holdout", is_flag=True, help="Include the holdout.")
@click.option(
    "--withhold-confidential", "withhold", is_flag=True, help="Leave out confidential items and chunks."
)
@force_option
@testset_and_format
def export(
    kind: str, path: Path, holdout: bool, withhold: bool, force: bool, testset: str, form: str
) -> None:
    """Write the items to PATH, with today's evidence and chunk ids.

    FORMAT is flat, ragas, deepeval, langsmith, beir (a folder) or qrels (also named trec). These have only
    ready items that are not under review. The output names what the format has no place for.

    FORMAT table writes a sheet (xlsx, CSV or TSV) whose edits `import table` brings back. FORMAT template
    writes a blank sheet for new questions. FORMAT chunks writes every chunk with
    its id, UUID and text, to load into a vector store.

    \b
    Example:
      goldspan export ragas shared.jsonl --withhold-confidential
    """
    from goldspan.features.exchange.export import Destination, export_chunks, export_items, export_template

    project, to = Project.open(), Destination(path, force, withhold)
    if kind in ("chunks", "template"):
        result = (export_chunks if kind == "chunks" else export_template)(project, testset, to)
    else:
        result = export_items(project, testset, kind, to, holdout)
    emit(result, form, render.exported_text)
