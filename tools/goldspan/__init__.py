"""goldspan's public Python API. What is not listed here may change between releases."""

import sys
from typing import TYPE_CHECKING

from goldspan.lazy import lazy_names
from goldspan.version import __version__

if TYPE_CHECKING:
    from goldspan.api.item_tests import ItemTest
    from goldspan.api.items import ResolvedEvidence, ResolvedItem
    from goldspan.api.repository import Repository, open
    from goldspan.api.results import CheckReport, ScoreComparison, Scores, compare
    from goldspan.api.spans import SpanVerdict, pin, verdict
    from goldspan.api.views import Rows
    from goldspan.core.model.errors import InputError
    from goldspan.core.model.item import Item
    from goldspan.features.evaluate.stage import score_dev
    from goldspan.features.pipeline.remap import remap
    from goldspan.features.review.push import push_review
    from goldspan.services.manifest.build import build_manifest
    from goldspan.services.terminal.console import run_stage

__all__ = [
    "CheckReport",
    "InputError",
    "Item",
    "ItemTest",
    "Repository",
    "ResolvedEvidence",
    "ResolvedItem",
    "Rows",
    "ScoreComparison",
    "Scores",
    "SpanVerdict",
    "__version__",
    "build_manifest",
    "compare",
    "open",
    "pin",
    "push_review",
    "remap",
    "run_stage",
    "score_dev",
    "verdict",
]

# Imported on first use, so that `goldspan --help` does not pay for them.
_HOMES = {
    "api.item_tests": ["ItemTest"],
    "api.items": ["ResolvedEvidence", "ResolvedItem"],
    "api.repository": ["Repository", "open"],
    "api.results": ["CheckReport", "ScoreComparison", "Scores", "compare"],
    "api.spans": ["SpanVerdict", "pin", "verdict"],
    "api.views": ["Rows"],
    "core.model.errors": ["InputError"],
    "core.model.item": ["Item"],
    "features.evaluate.stage": ["score_dev"],
    "features.pipeline.remap": ["remap"],
    "features.review.push": ["push_review"],
    "services.manifest.build": ["build_manifest"],
    "services.terminal.console": ["run_stage"],
}
_find = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return list(__all__)


def _hide_interruptions() -> None:
    """A stage's script imports its stage before `run_stage` starts. Ctrl-C there deserves no traceback."""
    report = sys.excepthook
    sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else report(kind, *rest)


def __getattr__(name: str) -> object:
    if name == "run_stage":
        _hide_interruptions()
        from goldspan.services.terminal.console import tune_memory

        tune_memory()
    return _find(name)
