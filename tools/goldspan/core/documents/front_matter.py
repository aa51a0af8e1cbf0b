"""What counts of a document's metadata: its title, its status and the dates between which it is valid."""

import re
from collections.abc import Mapping

_STATUS = re.compile(
    r"(?i)status|state|draft|deprecated|archived|obsolete|(superseded|replaced)[-_ ]?by"
    r"|(effective|valid|expir[a-z]*)[-_ ]?(date|from|to|until|through|on|at)?"
    r"|(start|end|sunset)[-_ ]?date|状态|(生效|失效|有效)(日期|期|期至)?"
)


def title_and_status(fields: Mapping[object, object]) -> tuple[str, tuple[str, ...]]:
    """Picks `Document.title` and `Document.status` from fields such as those of front matter."""
    values = {str(name).casefold(): " ".join(str(value).split()) for name, value in fields.items() if value}
    status = sorted(f"{name}: {value}" for name, value in values.items() if _STATUS.fullmatch(name))
    return values.get("title") or values.get("标题", ""), tuple(status)
