"""`review propose`: alternatives from a scored run."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from goldspan.core.text.messages import counted, first_few
from goldspan.services.repository.project import Project
from goldspan.services.terminal.console import with_progress
from goldspan.services.terminal.options import EXISTING_FILE, emit, format_option

if TYPE_CHECKING:
    from goldspan.features.review import ProposedAlternatives


@click.command()
@click.argument("result", type=EXISTING_FILE)
@click.option("--top", type=click.IntRange(1), default=5, show_default=True, help="How many ranks to read.")
@click.option("--dry-run", is_flag=True, help="Only show what would be proposed.")
@format_option()
def propose(result: Path, top: int, dry_run: bool, form: str) -> None:
    """Propose alternatives from a system's top passages.

    Passages that state the answer go to the queue. RESULT is a file that `score` saved.

    \b
    Example:
      goldspan review propose manifests/results/mine.json
    """
    from goldspan.features.evaluate.missed import propose_from

    proposed = with_progress(propose_from, Project.open(), result, top, dry_run=dry_run)
    emit(proposed, form, partial(_text, dry_run=dry_run))


def _text(proposed: "ProposedAlternatives", *, dry_run: bool) -> str:
    lines = [
        f"{item_id}: {span.doc_id} {span.start_char}-{span.end_char}: {' '.join(span.quote.split())}"
        for item_id, spans in proposed.passages.items()
        for span in spans
    ]
    found = f"{counted(len(lines), 'alternative')} from {proposed.system}"
    if not lines:
        lines.append(f"{proposed.system} found no other passage that states an answer.")
    else:
        lines.append(
            f"Would propose {found}."
            if dry_run
            else f"Proposed {found}. Confirm with `goldspan review start`."
        )
    left = [f"Left, as they wait in the queue: {first_few(proposed.waiting)}"] if proposed.waiting else []
    return "\n".join([*lines, *left])
