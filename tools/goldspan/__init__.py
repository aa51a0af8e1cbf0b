"""goldspan's public Python API. What is not listed here may change between releases."""

from importlib import import_module
from typing import TYPE_CHECKING

from goldspan.version import __version__

if TYPE_CHECKING:
    from goldspan.model.errors import InputError
    from goldspan.model.item import Item
    from goldspan.render.console import run_stage
    from goldspan.workflows.evaluate.stage import score_dev
    from goldspan.workflows.manifest import build_manifest
    from goldspan.workflows.remap import remap
    from goldspan.workflows.review.push import push_review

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
    "InputError": "model.errors",
    "Item": "model.item",
    "build_manifest": "workflows.manifest",
    "push_review": "workflows.review.push",
    "remap": "workflows.remap",
    "run_stage": "render.console",
    "score_dev": "workflows.evaluate.stage",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'goldspan' has no attribute {name!r}")
    return getattr(import_module(f"goldspan.{_HOMES[name]}"), name)
