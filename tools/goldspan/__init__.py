"""goldspan's public Python API. What is not listed here may change between releases."""

from importlib import import_module
from typing import TYPE_CHECKING

from goldspan.version import __version__

if TYPE_CHECKING:
    from goldspan.core.model.errors import InputError
    from goldspan.core.model.item import Item
    from goldspan.features.evaluate.stage import score_dev
    from goldspan.features.pipeline.remap import remap
    from goldspan.features.review.push import push_review
    from goldspan.services.manifest.build import build_manifest
    from goldspan.services.terminal.console import run_stage

__all__ = [
    "InputError",
    "Item",
    "__version__",
    "build_manifest",
    "push_review",
    "remap",
    "run_stage",
    "score_dev",
]

# Imported on first use, so that `goldspan --help` does not pay for them.
_HOMES = {
    "InputError": "core.model.errors",
    "Item": "core.model.item",
    "build_manifest": "services.manifest.build",
    "push_review": "features.review.push",
    "remap": "features.pipeline.remap",
    "run_stage": "services.terminal.console",
    "score_dev": "features.evaluate.stage",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldspan' has no attribute {name!r}")
    return getattr(import_module(f"goldspan.{_HOMES[name]}"), name)
