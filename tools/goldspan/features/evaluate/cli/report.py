"""`report`."""

from pathlib import Path

import click

from goldspan.core.model.item import Split
from goldspan.features.evaluate.cli import options
from goldspan.features.evaluate.cli.options import WRITTEN, shown
from goldspan.services.terminal.console import say, showing_progress
from goldspan.services.terminal.options import EXISTING_FILE, emit, force_option, format_option

# The value of a bare --testset. No folder has this name.
_NO_NAME = "/"


@click.command()
@click.argument("source", metavar="[RESULT]", type=EXISTING_FILE, required=False)
@click.option("--output", "-o", type=WRITTEN, help="The page. By default, it goes under manifests/.")
@force_option
@click.option(
    "--testset",
    is_flag=False,
    flag_value=_NO_NAME,
    default="main",
    metavar="[NAME]",
    help="Alone, the same as --overview. With NAME, the folder under testsets/ (main).",
)
@click.option("--overview", is_flag=True, help="Write the page of the testset itself, with no scores.")
@options.split_option
@click.option("--show-holdout", is_flag=True, help="Put the holdout's text on the page of the testset.")
@click.option("--show-confidential", is_flag=True, help="Put confidential and restricted text on the page.")
@format_option()
def report(
    source: Path | None,
    output: Path | None,
    force: bool,
    testset: str,
    overview: bool,
    split: Split,
    show_holdout: bool,
    show_confidential: bool,
    form: str,
) -> None:
    """Write RESULT, a saved result or a run, as one HTML page, and print its path.

    By default it takes the split's latest result or run, or else runs the built-in BM25. With --testset
    alone, it writes a page of the testset itself.

    \b
    Example:
      goldspan report -o scores.html
      goldspan report --testset
    """
    from goldspan.features.evaluate.compare import project_if_any
    from goldspan.services.repository.files import write_atomically
    from goldspan.services.repository.outputs import guard_output

    if testset == _NO_NAME:
        testset, overview = "main", True
    if overview and (source or split != "dev"):
        raise click.UsageError("The page of the testset takes no RESULT or --split. See --show-holdout.")
    if show_holdout and not overview:
        raise click.UsageError("--show-holdout is for the page of the testset. For scores, use --split.")
    name = f"testset{f'-{testset}' * (testset != 'main')}.html" if overview else "report.html"
    if output is None:
        project = project_if_any()
        output = project.tree.locate(f"manifests/{name}") if project else Path(name)
    guard_output(output, force=force, inputs=[source])
    if overview:
        write_atomically(output, _testset_page(testset, show_holdout, show_confidential))
    else:
        write_atomically(output, _result_page(source, testset, split, show_confidential))
    emit({"path": shown(output)}, form, lambda _: shown(output))


def _testset_page(testset: str, holdout: bool, confidential: bool) -> str:
    from goldspan.features.browse import testset_html, testset_overview
    from goldspan.services.repository.project import Project

    with showing_progress() as progress:
        overview = testset_overview(
            Project.open(), testset, holdout=holdout, confidential=confidential, progress=progress
        )
    return testset_html(overview)


def _result_page(source: Path | None, testset: str, split: Split, confidential: bool) -> str:
    from goldspan.features.evaluate.render.report import report_html
    from goldspan.features.evaluate.report import prepare_report

    with showing_progress() as progress:
        prepared = prepare_report(source, testset, split, confidential, progress)
    options.warn(prepared.notices)
    say(f"Report of {prepared.result.system}, from {shown(prepared.source)}.", err=True)
    return report_html(prepared)
