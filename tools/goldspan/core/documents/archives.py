"""The size limit for zipped formats: Word, Excel and PowerPoint."""

import zipfile
from pathlib import Path
from typing import IO

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError


def check_unpacked_size(source: Path | IO[bytes], file: object) -> None:
    """Raises zipfile.BadZipFile for what is no archive."""
    with zipfile.ZipFile(source) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            cause = f"unpacks to more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB"
            raise InputError.of("too-large", cause, "Split it into smaller files.", file=file)
