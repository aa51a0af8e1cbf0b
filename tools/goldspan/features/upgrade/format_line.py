"""Raising `format_version` in `params.yaml`, with the team's comments and layout kept."""

import re
from contextlib import suppress

from goldspan.core.model.errors import InputError
from goldspan.core.model.settings import FORMAT_VERSION
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.repository.project import PARAMS, Project

_VALUE = re.compile(rb"""(?m)^((?:\xef\xbb\xbf)?["']?format_version["']?[ \t]*:[ \t]*)["']?1["']?""")


def raised_params(project: Project) -> bytes:
    """Returns the content of `params.yaml` with today's format."""
    old = project.files.read(PARAMS) or b""
    new, found = _VALUE.subn(rb"\g<1>%d" % FORMAT_VERSION, old, count=1)
    if not found:
        line_end = b"\r\n" if b"\r\n" in old else b"\n"
        new = old + line_end + b"format_version: %d" % FORMAT_VERSION + line_end
    with suppress(InputError):
        if parse_yaml_mapping(new, PARAMS) == project.params | {"format_version": FORMAT_VERSION}:
            return new
    remedy = "Save it as UTF-8, with `format_version: 1` on a line of its own."
    raise InputError.of("schema", "its `format_version` cannot be changed in place", remedy, file=PARAMS)
