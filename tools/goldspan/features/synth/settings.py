"""How questions are synthesised from documents, and varied."""

from typing import Annotated

from pydantic import Field

from goldspan.core.model.evidence import Text
from goldspan.core.model.item import OneOrList
from goldspan.core.model.settings import Settings

Synonyms = Annotated[tuple[Text, ...], OneOrList]


class SynthSettings(Settings):
    """How `synth` has an LLM draft questions."""

    section = "synth"

    personas: tuple[Text, ...] = Field(
        (
            "a newcomer who does not know the official terms",
            "a busy person who types a short message on a phone",
            "someone who describes their own situation and then asks",
            "an experienced user who wants one exact detail",
        ),
        min_length=1,
        description="Who asks. They take turns.",
    )
    examples: int = Field(
        3, ge=0, le=20, description="Questions from the logs that a prompt shows for style."
    )
    unit_size: int = Field(1200, ge=100, le=20000, description="The longest topic unit, in characters.")
    distance: int = Field(
        1000, ge=1, description="Characters between a multi-hop question's quotes, if in one document."
    )
    tries: int = Field(3, ge=1, le=10, description="Candidates that may be written for each question wanted.")


class VarySettings(Settings):
    """How `vary` makes variants."""

    section = "vary"

    glossary: dict[Text, Synonyms] = Field(
        {}, description="A term, and what users say in its place: `{等待期: [观察期]}`. Needs no LLM."
    )
