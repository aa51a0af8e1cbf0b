"""How documents are cut."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from goldspan.core.model.item import AnyCase
from goldspan.core.model.settings import Settings


class ChunkingSettings(Settings):
    """How documents are cut into chunks."""

    section = "chunking"

    strategy: Annotated[Literal["recursive", "fixed", "clause", "document", "external"], AnyCase] = Field(
        "recursive", description="`external` takes the team's own chunks from the files in `chunks/`."
    )
    size: int = Field(600, gt=0, description="The largest size of a chunk, in characters or tokens.")
    overlap: int = Field(0, ge=0, description="The most that a chunk repeats of the one before.")
    tokenizer: str | None = Field(
        None, description="Count tokens: a Hugging Face model's name, or the path of a `tokenizer.json`."
    )
    ids: Annotated[Literal["content", "position", "clause"], AnyCase] = Field(
        "content", description="What a chunk's id is made from. `clause` needs the `clause` strategy."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.overlap >= self.size:
            raise ValueError(f"overlap ({self.overlap}) must be less than size ({self.size})")
        if self.ids == "clause" and self.strategy != "clause":
            raise ValueError("`ids: clause` needs `strategy: clause`")
        return self

    @property
    def tokenizer_file(self) -> str | None:
        """The file that `tokenizer` names, if it is a path. A model's name gives a file that is not there."""
        name = self.tokenizer
        return f"{name}/tokenizer.json" if name and not name.endswith(".json") else name or None
