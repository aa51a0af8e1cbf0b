"""Printing tables of figures, and putting them into the page about speed."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs/benchmarks/speed.md"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a Markdown table."""
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def publish(name: str, figures: str, *, write: bool) -> None:
    """Prints the figures. With `write`, they also replace those that the page has under this name."""
    print(f"\n{figures}\n", flush=True)
    if write:
        between = re.compile(rf"(?s)(<!-- figures: {name} -->\n).*?(<!-- end -->)")
        text, count = between.subn(lambda old: f"{old[1]}\n{figures}\n\n{old[2]}", PAGE.read_text("utf-8"))
        if count != 1:
            raise LookupError(f"{PAGE} has no one place for the figures `{name}`")
        PAGE.write_bytes(text.encode())
