"""The lines that `ifdef` and `ifndef` leave in, judged by the attributes that the file itself sets."""

import re
from collections.abc import Iterator

from goldspan.core.documents.model import Range

ATTRIBUTE_ENTRY = re.compile(r":(?P<name>!?\w[\w-]*!?):(?:[ \t]+(?P<value>.*))?")
_CONDITION = re.compile(r"(ifdef|ifndef|ifeval|endif)::([^\s\[]*)\[(.*)\]")
_VERBATIM_FENCE = re.compile(r"/{4,}|-{4,}|\.{4,}")


def shown_lines(text: str) -> Iterator[Range]:
    """Lists the lines, without the white space at their ends. `ifeval` is not judged, and stays a line."""
    defined, fence = {"backend-html5", "basebackend-html"}, ""
    holding: list[bool] = []
    end = -1
    for written in text.split("\n"):
        start, end = end + 1, end + 1 + len(written)
        line, shown = written.rstrip(), not holding or holding[-1]
        if fence[:1] != "/" and (condition := _CONDITION.fullmatch(line)):
            keyword, names, content = condition.groups()
            if keyword == "endif":
                del holding[-1:]
                continue
            is_set = [name in defined for name in re.split(r"[,+]", names.lower())]
            holds = (all(is_set) if "+" in names else any(is_set)) == (keyword == "ifdef")
            if keyword == "ifeval":
                holding.append(shown)
            elif content:
                start, line, shown = start + condition.start(3), content, shown and holds
            else:
                holding.append(shown and holds)
                continue
        if not shown:
            continue
        if _VERBATIM_FENCE.fullmatch(line) and fence in ("", line):
            fence = "" if fence else line
        elif not fence and (entry := ATTRIBUTE_ENTRY.fullmatch(line)):
            (defined.discard if "!" in entry["name"] else defined.add)(entry["name"].strip("!").lower())
        yield start, start + len(line)
