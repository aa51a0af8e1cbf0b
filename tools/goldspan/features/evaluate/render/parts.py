"""The tables and cells that the printed forms of scores share."""

from collections.abc import Sequence

from goldspan.features.evaluate.rules.result import Estimate, Gate
from goldspan.services.terminal.sections import ReportSection

MOST_LISTED = 15


def listing(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], *, quotes: bool
) -> ReportSection:
    """Makes a table of the first rows; JSON has the rest. `quotes` is as in `ReportSection`."""
    shown = list(rows[:MOST_LISTED])
    if len(rows) > MOST_LISTED:
        shown.append([f"and {len(rows) - MOST_LISTED:,} more", *[""] * len(header)])
    return ReportSection(header=[f"{title} ({len(rows):,})", *header], rows=shown, quotes=quotes)


def gates_table(gates: Sequence[Gate]) -> ReportSection:
    """Makes a table that says of each gate whether it passed."""
    rows = [[gate.name, "passed" if gate.passed else "FAILED", gate.detail] for gate in gates]
    return ReportSection(header=["gate", "", ""], rows=rows)


def estimate_cells(estimate: Estimate | None, decimals: int = 4) -> list[str]:
    """Formats an estimate as three cells: the mean, the interval and the number of items."""
    if estimate is None:
        return ["-", "-", "0"]
    low, high = estimate.interval
    return [f"{estimate.mean:.{decimals}f}", f"{low:.3f} to {high:.3f}", f"{estimate.n:,}"]
