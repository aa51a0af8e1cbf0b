"""How logs and feedback are redacted and sampled."""

import re
from typing import Literal

from pydantic import Field, field_validator

from goldspan.core.model.evidence import Text
from goldspan.core.model.settings import Settings, Share


class LogsSettings(Settings):
    """How `logs` and `badcase` redact what users wrote, and how `logs` samples it."""

    section = "logs"

    patterns: dict[str, Text] = Field(
        {}, description="More to redact, as placeholder name to regular expression: `{policy: 'P\\d{8}'}`."
    )
    presidio_models: dict[Literal["en", "zh"], Text] = Field(
        {},
        description="Language to spaCy model, by name or folder: `{en: en_core_web_lg}`. "
        "Turns on the redaction of names, places and addresses, which needs the `presidio` extra.",
    )
    entities: tuple[Text, ...] = Field(
        (), description="Names of products and the like, counted as entities when strata are formed."
    )
    head_traffic: float = Field(
        0.8, gt=0, le=1, description="The head is the most repeated questions, up to this share of traffic."
    )
    tail_share: Share = Field(0.5, description="The share of a sample that is drawn from the tail.")

    @field_validator("patterns")
    @classmethod
    def _usable_patterns(cls, patterns: dict[str, str]) -> dict[str, str]:
        for name, pattern in patterns.items():
            if not re.fullmatch(r"\w+", name):
                raise ValueError(f"`{name}` names a placeholder, so must be letters, digits and underscores")
            try:
                re.compile(pattern, re.ASCII)
            except (re.error, ValueError) as error:
                raise ValueError(f"`{name}` is not a regular expression: {error}") from None
        return patterns
