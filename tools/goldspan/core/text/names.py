"""File names that every system accepts."""

import re

_REFUSED = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_LONGEST_NAME_BYTES = 200


def is_portable_name(name: str) -> bool:
    """Whether this is one path component that Windows, macOS and Linux all take as it is."""
    fits = 0 < len(name.encode(errors="replace")) <= _LONGEST_NAME_BYTES
    return fits and "/" not in name and not _REFUSED.search(name) and not _DEVICE.match(name)
