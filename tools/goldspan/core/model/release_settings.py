"""What may be locked."""

from pydantic import Field

from goldspan.core.model.settings import Settings


class ReleaseSettings(Settings):
    """What `lock` accepts. `check --base` reads this section from the base."""

    section = "release"

    allow_model_labels: bool = Field(
        False, description="Lock holdout items whose label a model made and no person confirmed."
    )
