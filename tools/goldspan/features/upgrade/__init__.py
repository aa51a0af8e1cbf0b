"""`upgrade`: moving a repository from format 1 to today's format."""

from goldspan.features.upgrade.gains import upgrade_gains
from goldspan.features.upgrade.testsets import as_upgraded

__all__ = ["as_upgraded", "upgrade_gains"]
