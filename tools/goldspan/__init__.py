"""goldspan's public Python API. What is not listed here may change between releases."""

from importlib import import_module
from typing import TYPE_CHECKING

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
    "CheckReport": "api.results",
    "InputError": "core.model.errors",
    "Item": "core.model.item",
    "ItemTest": "api.item_tests",
    "Repository": "api.repository",
    "ResolvedEvidence": "api.items",
    "ResolvedItem": "api.items",
    "Rows": "api.views",
    "ScoreComparison": "api.results",
    "Scores": "api.results",
    "SpanVerdict": "api.spans",
    "build_manifest": "services.manifest.build",
    "compare": "api.results",
    "open": "api.repository",
    "pin": "api.spans",
    "push_review": "features.review.push",
    "remap": "features.pipeline.remap",
    "run_stage": "services.terminal.console",
    "score_dev": "features.evaluate.stage",
    "verdict": "api.spans",
}


def __dir__() -> list[str]:
    return list(__all__)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldspan' has no attribute {name!r}")
    return getattr(import_module(f"goldspan.{_HOMES[name]}"), name)
