"""`check`, `diff` and `corpus preview`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from goldspan.core.text.messages import counted
from goldspan.features.check import check as check_workflow
from goldspan.features.check import diff as diff_workflow
from goldspan.features.check.render import check_github, check_markdown, check_text
from goldspan.features.check.render_changes import change_sections
from goldspan.services.repository import git
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import emit, format_option
from goldspan.services.terminal.sections import as_markdown, as_text

_reveal_option = click.option(
    "--reveal", is_flag=True, help="Show the text of holdout items and of restricted documents."
)


@click.command()
@click.option(
    "--base",
    metavar="REF",
    help="Summarise the change from this revision, use its locks and policy, and fail only on what is new.",
)
@_reveal_option
@format_option("markdown", "github")
def check(base: str | None, reveal: bool, form: str) -> None:
    """Check every testset in the working tree. It needs no `repro`, and changes no tracked file.

    Exits 1 if it finds an error. With --base, and in the formats for GitHub, it hides the text of the
    holdout and of restricted documents.

    \b
    Example:
      goldspan check --base main
    """
    project = Project.open()
    for_own_eyes = base is None and form in ("text", "json")
    result = with_progress(check_workflow.check, project, base, reveal=reveal or for_own_eyes)
    text: Callable[[check_workflow.CheckResult], str] = check_markdown if form == "markdown" else check_text
    if form == "github":
        text = partial(check_github, prefix=git.prefix(project.root))
    emit(result, form, text, failed=not result.passed)


@click.command()
@click.argument("old", metavar="[A]", default="HEAD")
@click.argument("new", metavar="[B]", required=False)
@click.option(
    "--testset", metavar="NAME", help="Only this testset, and its releases.  [default: all, and main's]"
)
@_reveal_option
@format_option("markdown")
def diff(old: str, new: str | None, testset: str | None, reveal: bool, form: str) -> None:
    """Show how the items changed from A to B, and what the edits to the documents did to them.

    A and B are releases or git revisions. By default, A is HEAD and B is the working tree.

    \b
    Example:
      goldspan diff v1 v2
    """
    found = with_progress(diff_workflow.diff, Project.open(), old, new, testset, reveal=reveal)
    show = as_markdown if form == "markdown" else as_text
    emit(found, form, lambda _: show(list(change_sections(found))) or "No difference.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--base", metavar="REF", default="HEAD", show_default=True, help="A revision of that repository."
)
@_reveal_option
@format_option("markdown")
def preview(folder: Path, base: str, reveal: bool, form: str) -> None:
    """Show which answers a change to the documents' own repository would break. It changes nothing.

    FOLDER is the documents' folder in a clone of that repository. Exits 1 if an item would go to review.

    \b
    Example:
      goldspan corpus preview ../handbook/policies --base origin/main
    """
    from goldspan.features.check import preview as workflow

    found = with_progress(workflow.preview, Project.open(), folder, base, reveal=reveal)
    show = as_markdown if form == "markdown" else as_text
    count = counted(len(found.broken), "item") if found.broken else "no item"
    parts = [f"This change sends {count} to review.", show(list(change_sections(found.changes)))]
    emit(found, form, lambda _: "\n\n".join(filter(None, parts)), failed=bool(found.broken))
