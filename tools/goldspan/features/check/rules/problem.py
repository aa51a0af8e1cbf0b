"""A finding, with what is needed to compare it with the base and to show it safely."""

from dataclasses import dataclass, replace

from goldspan.core.model.entry import Entry
from goldspan.core.model.errors import Finding
from goldspan.features.check.rules.codes import CODES
from goldspan.features.check.settings import CheckSettings


@dataclass(frozen=True)
class Problem:
    """A finding before the policy has graded it."""

    finding: Finding
    detail: object = None
    """Tells it from others of the same code and item. Holds no line or offset, since those shift."""
    quotes: bool = False
    """Whether the message holds text of its item or of the item's evidence."""
    lenient: bool = False
    """Never more than a warning."""

    @property
    def key(self) -> object:
        """What is equal for the same problem in two revisions."""
        return self.finding.code, self.finding.item_id, self.detail

    def graded(self, policy: CheckSettings) -> Finding | None:
        """The finding with the severity that the policy gives it; None where the policy turns it off."""
        code = self.finding.code
        level = policy.severity.get(code, CODES[code].severity)
        return (
            None if level == "off" else replace(self.finding, severity="warning" if self.lenient else level)
        )

    def withheld(self) -> "Problem":
        """The same problem, with its code's meaning in place of a message that quotes the item."""
        message = f"{CODES[self.finding.code].meaning} (details withheld; `--reveal` shows them)"
        return replace(self, finding=replace(self.finding, message=message)) if self.quotes else self


def problem(entry: Entry, code: str, remedy: str, detail: object = None) -> Problem:
    """Builds a problem that the code's meaning describes in full."""
    return Problem(entry.finding(code, CODES[code].meaning, remedy), detail)
