"""`init`, `repro`, `status` and the remap stage."""

from typing import TYPE_CHECKING

from goldspan.lazy import lazy_names

if TYPE_CHECKING:
    from goldspan.features.pipeline.init import init_repository

__all__ = ["init_repository"]

__getattr__ = lazy_names(__name__, {"init": ["init_repository"]})
