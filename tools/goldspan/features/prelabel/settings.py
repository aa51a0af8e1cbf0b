"""How evidence is proposed for questions that have none."""

from typing import Annotated, Literal

from pydantic import Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.item import AnyCase
from goldspan.core.model.record import validate
from goldspan.core.model.settings import Settings, Share

JudgeKind = Literal["none", "cross_encoder", "llm", "cold_start"]


class PrelabelSettings(Settings):
    """How `prelabel` finds passages, and which of them need no person."""

    section = "prelabel"

    judge: Annotated[JudgeKind, AnyCase] = Field(
        "none", description="What scores the passages. `cold_start` is similarity alone, which is rough."
    )
    cross_encoder: Text = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", description="That judge's Hugging Face name or folder."
    )
    embeddings: Text | None = Field(
        None, description="A sentence-transformers model, by name or folder, to search with beside BM25."
    )
    pool: int = Field(50, ge=1, le=1000, description="Passages that are pooled and judged for a question.")
    keep: int = Field(10, ge=1, le=1000, description="Of those, how many of the best go to people.")
    threshold: Share = Field(0.8, description="A judge's score above this becomes evidence.")
    doubt: Share = Field(0.5, description="A score from here to `threshold` sends its question to people.")
    similarity: Share = Field(0.6, description="Takes the place of `threshold` in a cold start.")
    spot_check: Share = Field(
        0.1, description="The share of labelled questions that go to people all the same."
    )

    def overridden(self, given: dict[str, object]) -> "PrelabelSettings":
        """These settings with the values that were given. A threshold holds for a cold start too."""
        chosen = given | {"similarity": given.get("threshold")}
        return validate(PrelabelSettings, dict(self) | {k: v for k, v in chosen.items() if v is not None})
