"""`init`, `repro`, `status` and the remap stage."""

from goldspan.features.pipeline.init import init_repository

__all__ = ["init_repository"]
