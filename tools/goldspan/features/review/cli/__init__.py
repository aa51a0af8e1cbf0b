"""`review`, and the list of its commands."""

import click

from goldspan.features.review.cli.deciding import decide, dismiss, replace
from goldspan.features.review.cli.hosting import server, setup
from goldspan.features.review.cli.labelling import apply, export_sheet, import_sheet, pull, push
from goldspan.features.review.cli.quality import agreement, audit
from goldspan.features.review.cli.queue import list_, recheck, start


@click.group(
    commands=[
        list_,
        start,
        recheck,
        decide,
        dismiss,
        replace,
        push,
        pull,
        export_sheet,
        import_sheet,
        apply,
        agreement,
        audit,
        server,
        setup,
    ]
)
def review() -> None:
    """Work through what needs a person, in the terminal, on a labelling server or in a sheet.

    \b
    Example:
      goldspan review list
      goldspan review start
    """
