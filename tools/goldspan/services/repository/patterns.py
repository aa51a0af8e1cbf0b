"""The patterns in `params.yaml`, which are those of `.gitignore`."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from goldspan.core.model.errors import InputError

T = TypeVar("T")


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Returns a test of whether a path under `corpus/` fits these patterns."""
    if not (patterns := list(patterns)):
        return lambda doc_id: False
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec([])
    for pattern in patterns:
        try:
            with warnings.catch_warnings(action="ignore", category=FutureWarning):  # `re`, about `[[`.
                spec += GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            remedy = r"Write it as in .gitignore. For a bracket in a name, write `\[`, in single quotes."
            raise InputError.of(
                "schema", f"`{pattern}` is not a pattern", remedy, file="params.yaml"
            ) from None
    return spec.match_file


def last_match(values: Mapping[str, T]) -> Callable[[str], T | None]:
    """Returns a function that gives a path the value of the last pattern that it fits."""
    rules = [(matcher([pattern]), value) for pattern, value in values.items()][::-1]
    return lambda doc_id: next((value for fits, value in rules if fits(doc_id)), None)
