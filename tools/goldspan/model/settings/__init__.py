"""The sections of `params.yaml`. Each is validated when it is first needed."""

import importlib
import pkgutil
from typing import Annotated, ClassVar

from pydantic import Field

from goldspan.model.record import Record

FORMAT_VERSION = 1
Share = Annotated[float, Field(ge=0, le=1)]


class Settings(Record):
    section: ClassVar[str]
    """The top-level key in `params.yaml`."""


def all_sections() -> dict[str, type[Settings]]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return {kind.section: kind for kind in sorted(Settings.__subclasses__(), key=lambda kind: kind.section)}
