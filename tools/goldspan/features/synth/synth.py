"""`synth`: an LLM drafts questions where the testset has gaps, and rules verify each."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Asker, Item
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.splitting.similar import QuestionIndex
from goldspan.core.text.language import is_chinese
from goldspan.core.text.messages import counted
from goldspan.features.check import CheckSettings, copies, coverage
from goldspan.features.synth.rules.kinds import Kind, kinds_for, plan_kinds
from goldspan.features.synth.rules.outcome import SynthResult
from goldspan.features.synth.rules.prompts import Draft, DraftRequest, drafting_prompt
from goldspan.features.synth.rules.topic_units import UnitChoice
from goldspan.features.synth.rules.verification import verified
from goldspan.features.synth.settings import SynthSettings
from goldspan.features.synth.sources import SourcePassages
from goldspan.services.llm.client import Failure
from goldspan.services.llm.opening import open_llm
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import Testset, load_testset
from goldspan.services.testset.inbox import add_items


class _Slot(NamedTuple):
    """One of the questions that are wanted."""

    number: int
    kind: Kind
    topic: UnitChoice


def synthesize(
    project: Project,
    name: str,
    size: int,
    *,
    kinds: Sequence[Kind] = (),
    doc_ids: Sequence[str] = (),
    seed: int = 0,
    model: str | None = None,
    progress: Progress = no_progress,
) -> SynthResult:
    """Has an LLM draft `size` questions, and adds those that pass verification to the inbox.

    Questions that an earlier run made by the same plan count towards `size`.
    """
    run = _Run(project, load_testset(project, name, create=True), model, seed, progress)
    slots = run.plan(size, kinds, doc_ids)
    for attempt in range(run.settings.tries):
        if slots and not run.result.unfinished:
            slots = run.attempt(slots, attempt, may_switch=not kinds)
    saved = add_items(project, name, run.accepted)
    run.result.added, run.result.drafts = saved.added, saved.drafts
    run.result.known += saved.known
    return run.result


class _Run:
    def __init__(
        self, project: Project, testset: Testset, model: str | None, seed: int, progress: Progress
    ) -> None:
        self._project, self._seed, self._progress = project, seed, progress
        self.settings = project.settings(SynthSettings)
        self._llm = open_llm(project, model)
        self._sources = SourcePassages(project, self.settings, progress)
        self._items = [entry.item for entry in testset]
        self._earlier_ids = set(testset.entries)
        self._questions = QuestionIndex((item.id, item.question) for item in self._items)
        shown = (e.item for e in testset if e.split != "holdout" and e.item.status != "retired")
        self._logged: dict[bool, list[str]] = {True: [], False: []}
        logged = sorted(item.question for item in shown if item.data_source == "log")
        for question in filter(self._sources.gate.allows_text, logged):
            self._logged[is_chinese(question)].append(question)
        self.accepted: list[Item] = []
        self.result = SynthResult(usage=self._llm.usage)

    def plan(self, size: int, chosen: Sequence[Kind], named: Sequence[str]) -> list[_Slot]:
        doc_ids, notes = self._sources.open_documents(named), self.result.notes
        found = coverage(self._items, doc_ids, self._project.settings(CheckSettings).coverage)
        missing = {(gap.field, gap.value): gap.missing for gap in found.gaps if gap.missing and not chosen}
        aims = [
            f"{field} {value} ({count:,} short)"
            for (field, value), count in missing.items()
            if kinds_for(field, value)
        ]
        aims += [counted(len(found.uncited), "document") + " with no question"] if found.uncited else []
        notes += [f"Aimed at: {', '.join(aims)}."] if aims else []
        if ("adversarial", "adversarial") in missing:
            notes.append("Adversarial items are short too; `goldspan vary` makes those.")
        if not named and (withheld := len(self._project.corpus.in_force) - len(doc_ids)):
            notes.append(f"Skipped {counted(withheld, 'confidential document')}.")
        topics = self._sources.topics(doc_ids, self._items, self._seed)
        if (topic := next(topics, None)) is None:
            remedy = "Put documents in corpus/ that are not confidential."
            raise InputError.of("empty-corpus", "there is no sentence to ask about", remedy)
        slots = []
        for number, kind in enumerate(plan_kinds(size, missing, chosen)):
            slots.append(_Slot(number, kind, topic))
            # An unanswerable question cites nothing, so it leaves its unit for the next.
            topic = topic if kind == "unanswerable" else next(topics)
        return slots

    def attempt(self, slots: list[_Slot], attempt: int, *, may_switch: bool) -> list[_Slot]:
        """Has one candidate written for each slot, and returns the slots that stay open."""
        requests = dict(self._requests(slots, attempt, may_switch))
        examples = self.settings.examples
        prompts = [drafting_prompt(one, self._logged[one.chinese], examples) for one in requests.values()]
        replies = self._llm.ask(prompts, Draft, self._progress, f"Drafting questions, try {attempt + 1}")
        made = [
            reply if isinstance(reply, Failure) else verified(request, reply, self.settings.distance)
            for request, reply in zip(requests.values(), replies, strict=True)
        ]
        new = (one for one in made if isinstance(one, Item) and one.id not in self._earlier_ids)
        answerable = self._sources.answerable([item for item in new if not item.evidence], self._llm)
        filled = set()
        for (number, request), reply, one in zip(requests.items(), replies, made, strict=True):
            fault = (answerable.get(one.id) or self._take(one)) if isinstance(one, Item) else one
            if fault:
                subject = reply.question if isinstance(reply, Draft) else request.passages[0].place.doc_id
                self.result.leave_out(fault, request.kind, subject)
            else:
                filled.add(number)
        return [slot for slot in slots if slot.number not in filled]

    def _requests(
        self, slots: list[_Slot], attempt: int, may_switch: bool
    ) -> Iterator[tuple[int, DraftRequest]]:
        personas = self.settings.personas
        for number, kind, topic in slots:
            passages = [topic.unit(attempt)]
            if kind == "multi_hop":
                if partner := self._sources.partner(passages[0], attempt):
                    passages.append(partner)
                elif may_switch:
                    kind = "reasoning"
                else:
                    self.result.leave_out("no_distant_passage", kind, passages[0].place.doc_id)
                    continue
            persona = personas[(self._seed + number + attempt) % len(personas)]
            yield number, DraftRequest(kind, tuple(passages), persona, f"{self._seed}.{number}.{attempt}")

    def _take(self, item: Item) -> str | None:
        """Accepts the item, or names its fault."""
        if any(copies(item.question, entry.quote) for entry in item.evidence):
            return "copies_quote"
        if item.id in self._earlier_ids:
            self._earlier_ids.remove(item.id)
            self.result.known.append(item.id)
            return None
        if self._questions.near_equal(item.question):
            return "duplicate"
        self._questions.add(item.id, item.question)
        needed = (self._project.corpus.scopes(entry.doc_id)[:1] for entry in item.evidence)
        scopes = sorted({scope for own in needed for scope in own})
        asker = Asker(scopes=tuple(scopes)) if scopes else None
        today = datetime.date.today().isoformat()
        self.accepted.append(item.but(asker=asker, labelled_by=self._llm.model, created_at=today))
        return None
