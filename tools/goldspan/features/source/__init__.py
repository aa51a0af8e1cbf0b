"""`corpus`: documents that live elsewhere. Connecting their source, pulling them and updating them."""

from goldspan.features.source.connect import SourceRequest, connect, plan_import

__all__ = ["SourceRequest", "connect", "plan_import"]
