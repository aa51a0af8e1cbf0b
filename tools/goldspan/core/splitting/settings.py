"""How items are divided between dev and the holdout."""

from pydantic import Field

from goldspan.core.model.settings import Settings


class SplitSettings(Settings):
    """How `split` divides items between dev and the holdout."""

    section = "split"

    holdout: float = Field(0.2, ge=0, le=1, description="The holdout's share of the ready items.")
    tolerance: float = Field(
        0.05, ge=0, le=1, description="How far the share may be off before `check` says so."
    )
