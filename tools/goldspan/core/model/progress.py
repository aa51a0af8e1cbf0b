"""How long work says where it is, without printing."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a label, the number done and the total."""


def no_progress(label: str, done: int, total: int) -> None:
    """The default for callers that show nothing."""
