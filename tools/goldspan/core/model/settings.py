"""The sections of `params.yaml`. Each is validated when it is first needed."""

from typing import Annotated, ClassVar

from pydantic import Field

from goldspan.core.model.record import Record

FORMAT_VERSION = 2
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(Record):
    """The base of the model for one section of `params.yaml`."""

    section: ClassVar[str]
    """The top-level key in `params.yaml`."""
