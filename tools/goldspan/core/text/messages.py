"""Counts, lists and quotes in messages."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 item", "1,200 items"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[str], limit: int = 5) -> str:
    """The first names, and how many more there are."""
    return ", ".join(names[:limit]) + (f" and {len(names) - limit:,} more" if len(names) > limit else "")


def quoted(text: str) -> str:
    """The start of a passage, on one line."""
    words = " ".join(text[:200].split())
    return f'"{words}"' if len(words) <= 60 else f'"{words[:57]}..."'


def shortened(text: str, most: int = 60) -> str:
    """Cuts the text to `most` characters, ending in an ellipsis if it was longer."""
    return text if len(text) <= most else f"{text[: most - 1]}…"
