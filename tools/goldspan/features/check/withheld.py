"""Which items' text stays out of a summary that is posted."""

from collections.abc import Sequence
from functools import cached_property

from goldspan.core.model.entry import Entry
from goldspan.core.model.release import enforced
from goldspan.core.splitting.plan import plan_split
from goldspan.core.splitting.similar import NEAR_EQUAL, QuestionIndex
from goldspan.features.check.policy import Policy
from goldspan.services.testset.contents import TestsetContents
from goldspan.services.testset.outlet_gate import OutletGate
from goldspan.services.testset.releases import read_releases
from goldspan.services.testset.resolve import Verdicts

# A little below the leak check's own line, as words weigh differently in the holdout alone.
_GIVES_AWAY = NEAR_EQUAL - 0.05


class WithheldItems:
    """Tells which text must not be shown: the holdout's, and that of restricted documents.

    What is secret in any of the revisions is secret, so a change cannot reveal by moving or unscoping.
    """

    def __init__(
        self, sides: Sequence[TestsetContents], verdicts: Verdicts, policy: Policy, *, reveal: bool
    ) -> None:
        """The newest side comes last, and `verdicts` are its."""
        self._sides, self._verdicts, self._policy, self._reveal = sides, verdicts, policy, reveal
        self._gate = OutletGate.for_pull_request(*dict.fromkeys(side.project for side in sides))

    def items(self, ids: Sequence[str]) -> set[str]:
        """Of these ids, those whose text is withheld."""
        if self._reveal:
            return set()
        entries = (side.entries[key] for key in ids for side in self._sides if key in side.entries)
        return {
            judged.entry.item.id
            for judged in self._verdicts.of(entries)
            if self._held_out(judged.entry) or not self._gate.allows_item(judged)
        }

    def document(self, doc_id: str) -> bool:
        """Whether the document is restricted, or its scopes cannot be read."""
        return not self._reveal and not self._gate.allows_document(doc_id)

    def file(self, path: str | None) -> bool:
        """Whether the path is that of a holdout."""
        return not self._reveal and (path or "").endswith("/holdout.jsonl")

    def _held_out(self, entry: Entry) -> bool:
        if entry.split == "holdout" or (entry.split == "inbox" and entry.item.id in self._waiting):
            return True
        return any(m.near_equal or m.score >= _GIVES_AWAY for m in self._holdout.similar(entry.item.question))

    @cached_property
    def _holdout(self) -> QuestionIndex:
        held = (e.item for side in self._sides for e in side.entries.values() if e.split == "holdout")
        return QuestionIndex(dict.fromkeys((item.id, item.question) for item in held))

    @cached_property
    def _waiting(self) -> set[str]:
        """The next release's holdout."""
        newest = self._sides[-1]
        if not enforced(read_releases(newest.project, newest.name)[0]):
            return set()
        entries = newest.entries.values()
        return set(plan_split(entries, self._policy.split_rules(entries, locked=True)).waiting)
