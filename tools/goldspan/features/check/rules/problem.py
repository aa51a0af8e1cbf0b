"""A finding, with what is needed to compare it with the base and to show it safely."""

from dataclasses import dataclass, replace

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding
from goldspan.features.check.rules.codes import CODES
from goldspan.features.check.settings import CheckSettings


@dataclass(frozen=True)
class Problem:
    finding: Finding
    detail: object = None
    """Tells it from others of the same code and item. Holds no line or offset, since those shift."""
    quotes: bool = False
    """Whether the message holds text of its item or of the item's evidence."""
    lenient: bool = False
    """Never more than a warning."""

    @property
    def key(self) -> object:
        return self.finding.code, self.finding.item_id, self.detail

    def graded(self, policy: CheckSettings) -> Finding | None:
        """With the severity that the policy gives it; None where the policy turns it off."""
        code = self.finding.code
        level = policy.severity.get(code, CODES[code].severity)
        return (
            None if level == "off" else replace(self.finding, severity="warning" if self.lenient else level)
        )

    def withheld(self) -> "Problem":
        message = f"{CODES[self.finding.code].meaning} (details withheld; `--reveal` shows them)"
        return replace(self, finding=replace(self.finding, message=message)) if self.quotes else self


def problem(entry: Entry, code: str, remedy: str, detail: object = None) -> Problem:
    """One that the code's meaning describes in full."""
    return Problem(entry.finding(code, CODES[code].meaning, remedy), detail)
