"""The fields by which items are filtered, in the terminal and on the page alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from goldspan.core.model.item import Item
from goldspan.core.model.verdict import Judged
from goldspan.core.splitting.strata import DIMENSIONS
from goldspan.core.text.normalize import fold_typography
from goldspan.features.check import UNSET


@dataclass(frozen=True)
class ListedItem:
    """An item with its verdicts, and what it waits for."""

    judged: Judged
    waits_for: str | None = None
    """`label`, `arbitration`, `audit` or `apply`, if it is in the review queue."""
    reasons: Sequence[str] = ()
    """Why it is in the queue. These may quote documents."""

    @property
    def item(self) -> Item:
        """The item as it is stored."""
        return self.judged.entry.item

    @property
    def state(self) -> str:
        """`draft` or `retired`; for a ready item, `ok` or `review`."""
        return self.judged.state if self.item.status == "ready" else self.item.status

    @property
    def documents(self) -> list[str]:
        """Where its evidence stands today, or else where it was pinned. Without quotes, its documents."""
        anchors = (anchor for entry in self.judged.anchors for anchor in entry)
        quoted = ((a.place if a.holds and a.place else a.span).doc_id for a in anchors)
        return list(dict.fromkeys([*quoted, *self.item.gold_documents]))

    @property
    def fields(self) -> dict[str, Sequence[str]]:
        """Its values for each field."""
        return {
            "state": [self.state, "waiting"] if self.waits_for else [self.state],
            "split": [self.judged.entry.split],
            **{name: [getattr(self.item, name) or UNSET] for name in DIMENSIONS},
            "tag": list(dict.fromkeys(self.item.tags)),
            "document": self.documents,
        }

    def fits(self, wanted: Mapping[str, Collection[str]]) -> bool:
        """Whether it has, for every field that names some values, one of them."""
        fields = self.fields
        return all(set(values).intersection(fields[name]) for name, values in wanted.items() if values)

    def has_words(self, words: Sequence[str]) -> bool:
        """Whether its id, question, answer, notes and evidence together have all these words."""
        item = self.item
        texts = [item.id, item.question, item.ground_truth_answer, item.notes, *map(str, item.key_points)]
        texts += [*(turn.content for turn in item.history), *(span.words for span in item.spans())]
        text = _folded("\n".join(filter(None, [*texts, *item.unanchored])))
        return all(word in text for word in _folded(" ".join(words)).split())


def _folded(text: str) -> str:
    return fold_typography(text).casefold()
