"""A split made ready for scoring, and a run's replies matched with its items."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from goldspan.core.model.chunk import Place
from goldspan.core.model.entry import Entry, split_path
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item, Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.replies import without_reasoning
from goldspan.core.model.run import Passage, PassageReference, Reply, Retrieved, Run
from goldspan.core.splitting.groups import lineages
from goldspan.features.evaluate.rules.evidence import Entries, GoldSpan, is_relevant
from goldspan.features.evaluate.rules.items import AnsweredItem
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.project import Project
from goldspan.services.search.passages import Passages, place_run
from goldspan.services.testset.files import Testset
from goldspan.services.testset.resolve import Resolved, attach_chunks, judge_items


def ready_entries(testset: Testset, split: Split) -> list[Entry]:
    """Lists the ready items of a split, in order of id."""
    ready = (entry for entry in testset if entry.split == split and entry.item.status == "ready")
    return sorted(ready, key=lambda entry: entry.item.id)


def require_items(testset: Testset, split: Split) -> None:
    """Refuses a split that has no ready item."""
    if not ready_entries(testset, split):
        waiting = ready_entries(testset, "inbox")
        remedy = (
            "Run `goldspan split`, or pass `--split inbox`." if waiting else "Add some with `goldspan add`."
        )
        raise InputError.of("no-items", "has no ready item", remedy, file=split_path(testset.name, split))


@dataclass(frozen=True)
class ScoringSet:
    """What runs are scored against. Several runs may share one."""

    project: Project
    manifest: Manifest
    testset: Testset
    split: Split
    progress: Progress = no_progress
    functions: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    """Metrics that a caller holds, beside those that `scoring.metrics` names."""

    @cached_property
    def resolved(self) -> list[Resolved]:
        """Resolves the split's ready items against today's corpus and chunks."""
        judged = judge_items(self.project, ready_entries(self.testset, self.split), self.progress)
        return attach_chunks(judged, self.manifest.chunks_of)

    @cached_property
    def gold(self) -> dict[str, Entries]:
        """Gives the evidence to retrieve, by id, for the items that are not under review."""
        return {
            one.judged.entry.item.id: _gold(one, self.project.corpus)
            for one in self.resolved
            if one.judged.state == "ok"
        }

    @cached_property
    def leads(self) -> dict[str, list[Retrieved]]:
        """Gives the open leads, by id."""
        judged = (one.judged for one in self.resolved if one.judged.new_text)
        return {one.entry.item.id: [Retrieved.at(text.place) for text in one.new_text] for one in judged}

    @cached_property
    def groups(self) -> dict[str, str]:
        """Names each item's family, whether that is declared or follows from `derived_from`."""
        items = [entry.item for entry in self.testset]
        families, first = lineages(items), dict[str, str]()
        for item in items:
            if item.group:
                families.join(first.setdefault(item.group, item.id), item.id)
        named: dict[str, str] = {}
        for root, members in families.sets(item.id for item in items).items():
            declared = [group for member in members if (group := self.item(member).group)]
            if declared or len(members) > 1:
                named |= dict.fromkeys(members, min(declared, default=root))
        return named

    def item(self, item_id: str) -> Item:
        """Returns the item with this id."""
        return self.testset.entries[item_id].item

    def cases(self, run: Run, ids: Sequence[str] | None = None) -> list[AnsweredItem]:
        """Matches the run's replies with every item that is not under review, or only with `ids`."""
        gold = self.gold if ids is None else {item_id: self.gold[item_id] for item_id in ids}
        replies = {item_id: run.replies[item_id] for item_id in gold if item_id in run.replies}
        corpus = self.project.corpus
        placed = place_run(Run(run.file, run.system, replies, run.lines), corpus, self.manifest, self._choose)
        cited = self._citations(replies, placed)
        answers = any(reply.answer is not None for reply in run.replies.values())
        documents = {doc_id for passages in placed.values() for one in passages for doc_id in one.doc_ids}
        guarded = {doc_id for doc_id in documents if corpus.scopes(doc_id)}
        cases = []
        for item_id, entries in gold.items():
            item, retrieved = self.item(item_id), placed.get(item_id, [])
            reply = replies.get(item_id) or Reply(id=item_id, retrieved=[])
            restricted = (one for one in dict.fromkeys(retrieved if guarded else ()) if one.doc_ids & guarded)
            cases.append(
                AnsweredItem(
                    item,
                    self.groups.get(item_id),
                    entries,
                    retrieved,
                    [
                        one
                        for one in restricted
                        if not all(corpus.may_read(item.asker, doc_id) for doc_id in one.doc_ids)
                    ],
                    without_reasoning(reply.answer or "") if answers else None,
                    reply.behavior,
                    None if cited is None else cited.get(item_id, []),
                    omitted=item_id not in replies,
                    unplaced=_unplaced(reply, retrieved),
                    usage=reply.usage,
                    leads=self.leads.get(item_id, ()),
                )
            )
        return cases

    def _choose(self, item_id: str, places: Sequence[Place]) -> Place:
        """Equal text is as good wherever it stands, so the system gets the benefit of the doubt."""
        spans, asker = [gold for entry in self.gold[item_id] for gold in entry], self.item(item_id).asker
        return max(
            places,
            key=lambda place: (
                self.project.corpus.may_read(asker, place.doc_id),
                sum(gold.place.overlap(place) for gold in spans),
            ),
        )

    def _citations(
        self, replies: dict[str, Reply], placed: dict[str, list[Retrieved]]
    ) -> dict[str, list[Retrieved]] | None:
        """None where the run cites nothing. An unknown citation is the generator's fault, not a stale run."""
        if all(reply.citations is None for reply in replies.values()):
            return None
        corpus = self.project.corpus
        passages = Passages(
            (c for reply in replies.values() for c in reply.citations or ()), corpus, self.manifest
        )

        def meant(given: PassageReference, item_id: str) -> list[Retrieved]:
            retrieved, own = placed[item_id], replies[item_id].retrieved
            if given in own:
                return [retrieved[own.index(given)]]
            if isinstance(given, str) and (mark := given.strip("[]【】^")) in map(
                str, range(1, len(own) + 1)
            ):
                return [retrieved[int(mark) - 1]]
            if within := [one for one in retrieved if given in one.doc_ids]:
                entries = self.gold[item_id]
                return [one for one in within if is_relevant(entries, *one.places)] or within[:1]
            return [passages.placed(given, item_id, self._choose)]

        return {
            item_id: [one for given in reply.citations or () if given for one in meant(given, item_id)]
            for item_id, reply in replies.items()
        }


def _unplaced(reply: Reply, retrieved: Sequence[Retrieved]) -> dict[int, str]:
    ranked = enumerate(zip(reply.retrieved, retrieved, strict=True), 1)
    given = {rank: own for rank, (own, passage) in ranked if not passage.places}
    return {r: text for r, own in given.items() if (text := own.text if isinstance(own, Passage) else own)}


def _gold(resolved: Resolved, corpus: Corpus) -> Entries:
    """An unanswerable item has nothing to retrieve, and the evidence of a refusal must not be retrieved."""
    if resolved.judged.entry.item.expected_behavior in ("abstain", "refuse"):
        return []
    if documents := resolved.judged.entry.item.gold_documents:
        texts = {doc_id: corpus.text(doc_id) or " " for doc_id in documents}
        return [
            [GoldSpan(Place(name, 0, len(text)), text, whole_document=True)] for name, text in texts.items()
        ]
    entries = (
        [GoldSpan(a.place, a.text, a.span.coarse, a.verdict != "uncovered") for a in anchors if a.place]
        for anchors in resolved.judged.gold
    )
    return [entry for entry in entries if entry]
