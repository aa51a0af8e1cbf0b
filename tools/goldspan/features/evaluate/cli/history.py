"""`history`."""

import click

from goldspan.core.model.item import SPLITS, Split
from goldspan.features.evaluate.cli.options import shown
from goldspan.services.terminal.options import emit, format_option, testset_option


@click.command()
@click.option(
    "--split", type=click.Choice(SPLITS), default="dev", show_default=True, help="The split to list."
)
@testset_option
@format_option()
def history(split: Split, testset: str, form: str) -> None:
    """List the earlier results and runs, oldest first. `compare` takes a result's name or file.

    \b
    Example:
      goldspan history --split holdout
    """
    from goldspan.features.evaluate.history import past_results, past_runs
    from goldspan.features.evaluate.render.history import history_text
    from goldspan.services.repository.project import Project
    from goldspan.services.testset.files import load_testset

    project = Project.open()
    load_testset(project, testset)
    results, runs = past_results(project, testset, split), past_runs(project, testset, split)
    listed = {
        "results": [
            {
                "name": one.name,
                "path": shown(one.path),
                **one.summary.model_dump(mode="json", exclude={"items"}),
            }
            for one in results
        ],
        "runs": [{"path": shown(one.path), **one.about.model_dump(mode="json")} for one in runs],
    }
    emit(listed, form, lambda _: history_text(results, runs, shown))
