"""Word's fields: an instruction that no reader sees, and mostly a stored result."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from goldspan.core.documents.readers.office.package import integer, is_on, value

# These mark a place or set a value, and show nothing.
_SILENT = frozenset({"", "XE", "TC", "TA", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "ADDIN", "FORMTEXT"})
_SHOW_THEMSELVES = frozenset({"EQ", "SYMBOL", "MACROBUTTON", "GOTOBUTTON"})
_CHANGE_BY_THEMSELVES = frozenset(
    {"PAGE", "NUMPAGES", "SECTIONPAGES", "DATE", "TIME", "PRINTDATE", "STYLEREF"}
)


@dataclass
class WordField:
    """A field that is being read."""

    instruction: str = ""
    form: Element | None = None
    in_result: bool = False

    @property
    def name(self) -> str:
        """The instruction's first word."""
        return "".join(self.instruction.split()[:1]).upper()

    @property
    def changes_by_itself(self) -> bool:
        """Whether it shows the page's number, today's date or the like."""
        return self.name in _CHANGE_BY_THEMSELVES

    @property
    def link(self) -> str:
        """The target, if the field is a link."""
        if self.name != "HYPERLINK":
            return ""
        found = re.match(r'\s*\w+\s*(?:"([^"]*)"|([^\s\\]+))?\s*(?:\\l\s*"([^"]*)")?', self.instruction)
        return (found[1] or found[2] or "") + (f"#{found[3]}" if found[3] else "") if found else ""

    def own_words(self) -> str | None:
        """Returns what the field shows besides a stored result, or None where that is not known."""
        if self.form is not None and (box := self.form.find("checkBox")) is not None:
            state = next(box.iterfind("checked"), box.find("default"))
            return "☒" if state is not None and is_on(state.get("val", "1")) else "☐"
        if self.form is not None and (choices := self.form.find("ddList")) is not None:
            chosen = integer(value(choices, "result", value(choices, "default")))
            return "".join(one.get("val", "") for one in choices.findall("listEntry")[chosen : chosen + 1])
        if self.in_result or self.name in _SILENT or self.changes_by_itself:
            return ""
        return self.instruction.strip().partition(" ")[2] if self.name in _SHOW_THEMSELVES else None
