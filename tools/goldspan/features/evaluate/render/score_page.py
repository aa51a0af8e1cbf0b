"""What the printed forms of scores share: aligned or Markdown tables, and their cells."""

from collections.abc import Sequence

from goldspan.features.evaluate.rules.result import Estimate, Gate
from goldspan.services.terminal.markdown import inert

MOST_LISTED = 15


class ScorePage:
    """Headings, lines and tables, gathered for a terminal or for Markdown."""

    def __init__(self, markdown: bool = False) -> None:
        self._markdown = markdown
        self._blocks: list[str] = []

    def lines(self, *lines: str) -> None:
        if shown := [self._escaped(line) for line in lines if line]:
            self._blocks.append(("  \n" if self._markdown else "\n").join(shown))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        if not rows:
            return
        cells = [[self._escaped(cell) for cell in row] for row in (header, *rows)]
        if self._markdown:
            cells.insert(1, ["---"] * len(header))
            self._blocks.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
            return
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        padded = (
            [cell + " " * (w - _width(cell)) for cell, w in zip(row, widths, strict=True)] for row in cells
        )
        self._blocks.append("\n".join("  ".join(row).rstrip() for row in padded))

    def listing(
        self, title: str, header: Sequence[str], rows: Sequence[Sequence[str]], *, quotes: bool
    ) -> None:
        """A table that is cut short; JSON has the rest.

        Markdown gets posted, so it leaves out the last column if that `quotes` items or documents.
        """
        if self._markdown and quotes:
            header, rows = header[:-1], [row[:-1] for row in rows]
        more = (
            [[f"and {len(rows) - MOST_LISTED:,} more", *[""] * len(header)]]
            if len(rows) > MOST_LISTED
            else []
        )
        self.table([f"{title} ({len(rows):,})", *header], [*rows[:MOST_LISTED], *more])

    def gates(self, gates: Sequence[Gate]) -> None:
        self.table(["gate", "", ""], [[g.name, "passed" if g.passed else "FAILED", g.detail] for g in gates])

    def _escaped(self, text: str) -> str:
        text = " ".join(text.split())
        return inert(text) if self._markdown else text

    def __str__(self) -> str:
        return "\n\n".join(self._blocks)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def estimate_cells(estimate: Estimate | None, decimals: int = 4) -> list[str]:
    if estimate is None:
        return ["-", "-", "0"]
    low, high = estimate.interval
    return [f"{estimate.mean:.{decimals}f}", f"{low:.3f} to {high:.3f}", f"{estimate.n:,}"]


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
