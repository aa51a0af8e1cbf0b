"""`vary`: paraphrases and attacks that stay with their parents."""

import datetime
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from goldspan.core.model.chunk import Place
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item, Split
from goldspan.core.model.progress import Progress, no_progress
from goldspan.core.model.record import digest_of
from goldspan.core.model.verdict import Judged
from goldspan.core.splitting.groups import lineages
from goldspan.core.splitting.plan import Rules, plan_split, sides_of
from goldspan.core.splitting.similar import QuestionIndex
from goldspan.core.text.keywords import question_key
from goldspan.core.text.messages import counted
from goldspan.features.check import copies
from goldspan.features.synth.rules.glossary import Glossary
from goldspan.features.synth.rules.outcome import SynthResult
from goldspan.features.synth.rules.prompts import (
    KEEPS_MEANING,
    Attacked,
    Reworded,
    VariantRequest,
    Variation,
    variant_prompt,
)
from goldspan.features.synth.rules.variants import job_id, pairs, swapped, varied
from goldspan.features.synth.settings import SynthSettings, VarySettings
from goldspan.services.llm.client import Failure
from goldspan.services.llm.opening import open_llm
from goldspan.services.repository.project import Project
from goldspan.services.testset.files import Testset, load_testset
from goldspan.services.testset.inbox import add_items
from goldspan.services.testset.outlet_gate import OutletGate
from goldspan.services.testset.resolve import judge_items


def vary(
    project: Project,
    name: str,
    item_ids: Sequence[str] = (),
    *,
    kinds: Sequence[Variation] = (),
    glossary: Mapping[str, Sequence[str]] | None = None,
    size: int | None = None,
    holdout: bool = False,
    use_llm: bool = True,
    model: str | None = None,
    progress: Progress = no_progress,
) -> SynthResult:
    """Varies the named items, or up to `size` of those that are not variants themselves."""
    run = _Run(project, load_testset(project, name), progress)
    parents = run.parents(item_ids, size, holdout)
    synonyms = dict(project.settings(VarySettings).glossary)
    for term, more in (glossary or {}).items():
        synonyms[term] = tuple(dict.fromkeys([*synonyms.get(term, ()), *more]))
    if synonyms and (not kinds or "synonym" in kinds):
        terms = Glossary(synonyms)
        swaps = [(parent, swap) for parent in parents for swap in terms.swaps(parent.question)]
        for parent, swap in swaps:
            run.take(swapped(parent, swap), VariantRequest("synonym", (parent,)))
        if not swaps:
            run.result.notes.append(f"No term of the glossary is in the {counted(len(parents), 'question')}.")
        if use_llm and set(kinds) <= {"synonym"} and not os.environ.get("OPENAI_BASE_URL"):
            run.result.notes.append("OPENAI_BASE_URL is not set, so only the glossary was used.")
            use_llm = False
    elif not use_llm:
        remedy = "Give --glossary, or set `vary.glossary` in params.yaml."
        raise InputError.of("empty-glossary", "without an LLM, variants need a glossary", remedy)
    if use_llm:
        run.ask(list(run.jobs(parents, list(dict.fromkeys(kinds)) or get_args(Variation))), model)
    saved = add_items(project, name, run.accepted)
    run.result.added, run.result.drafts = saved.added, saved.drafts
    run.result.known += saved.known
    return run.result


def _sides(testset: Testset) -> dict[str, Split]:
    """Where each item stands or is bound to go. With no share to fill, only its ties lead to the holdout."""
    plan = plan_split(testset, Rules(share=0))
    planned: list[tuple[Split, list[str]]] = [("dev", plan.dev), ("holdout", plan.holdout)]
    return sides_of(testset) | {key: side for side, keys in planned for key in keys}


class _Run:
    def __init__(self, project: Project, testset: Testset, progress: Progress) -> None:
        self._project, self._testset, self._progress = project, testset, progress
        items = [entry.item for entry in testset]
        self._sides = _sides(testset)
        self._families = lineages(items)
        self._questions = QuestionIndex((item.id, item.question) for item in items)
        self._asked = {_identity(item) for item in items}
        self._places: dict[str, list[Place]] = {}
        self._judged: dict[str, Judged] = {}
        self.accepted: list[Item] = []
        self.result = SynthResult()

    def parents(self, item_ids: Sequence[str], size: int | None, holdout: bool) -> list[Item]:
        named = [self._testset.entry(item_id) for item_id in dict.fromkeys(item_ids)]
        entries = named or [e for e in self._testset if not e.item.derived_from and e.item.status == "ready"]
        fit = []
        for judged in judge_items(self._project, entries, self._progress):
            item = judged.entry.item
            if item.status != "ready" or judged.state == "review" or item.id not in self._sides:
                self.result.leave_out("not_ready", "any", item.id)
            elif self._sides[item.id] == "holdout" and not (holdout or named):
                self.result.leave_out("holdout", "any", item.id)
            else:
                self._places[item.id] = [a.place for anchors in judged.anchors for a in anchors if a.place]
                self._judged[item.id] = judged
                fit.append(item)
        return sorted(fit, key=lambda item: digest_of(item.id))[:size]

    def jobs(self, parents: Sequence[Item], kinds: Sequence[Variation]) -> Iterator[VariantRequest]:
        gate = OutletGate.open(self._project)
        allowed = [parent for parent in parents if gate.allows_item(self._judged[parent.id])]
        attackable = [item for item in allowed if item.expected_behavior == "answer" and item.evidence]
        self._leave_out(parents, allowed, "confidential", "any")
        for kind in kinds:
            fit = allowed if kind in KEEPS_MEANING else attackable
            self._leave_out(allowed, fit, "nothing_to_attack", kind)
            if kind == "multi_hop":
                distance = self._project.settings(SynthSettings).distance
                paired = list(pairs(fit, self._sides, self._places, distance))
                self._leave_out(fit, [item for pair in paired for item in pair], "no_partner", kind)
                yield from (VariantRequest(kind, pair) for pair in paired)
            else:
                yield from (VariantRequest(kind, (parent,)) for parent in fit)

    def ask(self, jobs: Sequence[VariantRequest], model: str | None) -> None:
        llm = open_llm(self._project, model)
        self.result.usage = llm.usage
        self.result.known += [key for key in map(job_id, jobs) if key in self._testset.entries]
        new = [job for job in jobs if job_id(job) not in self._testset.entries]
        same = [job for job in new if job.kind in KEEPS_MEANING]
        other = [job for job in new if job.kind not in KEEPS_MEANING]
        replies: list[Reworded | Attacked | Failure] = [
            *llm.ask(list(map(variant_prompt, same)), Reworded, self._progress, "Rewording"),
            *llm.ask(list(map(variant_prompt, other)), Attacked, self._progress, "Writing attacks"),
        ]
        for job, reply in zip([*same, *other], replies, strict=True):
            if isinstance(reply, Failure):
                self.result.leave_out(reply, job.kind, job.parents[0].id)
            elif isinstance(made := varied(job, reply, llm.model), str):
                self.result.leave_out(made, job.kind, reply.question)
            else:
                self.take(made, job)

    def take(self, variant: Item, job: VariantRequest) -> None:
        if variant.id in self._testset.entries:
            self.result.known.append(variant.id)
        elif _identity(variant) in self._asked or self._resembles_unrelated(variant, job.parents):
            self.result.leave_out("duplicate", job.kind, variant.question)
        elif any(copies(variant.question, span.quote) for span in variant.spans()):
            self.result.leave_out("copies_quote", job.kind, variant.question)
        else:
            self._asked.add(_identity(variant))
            self._questions.add(variant.id, variant.question)
            for parent in job.parents:
                self._families.join(parent.id, variant.id)
            self.accepted.append(variant.but(created_at=datetime.date.today().isoformat()))

    def _resembles_unrelated(self, variant: Item, parents: Sequence[Item]) -> bool:
        """A variant is meant to resemble its family. Resembling others could tie it to the wrong side."""
        root, near = self._families.root, self._questions.near_equal
        related = {root(key) for parent in parents for key in (parent.id, *near(parent.question))}
        return any(root(key) not in related for key in near(variant.question))

    def _leave_out(self, items: Sequence[Item], kept: Sequence[Item], reason: str, kind: str) -> None:
        ids = {item.id for item in kept}
        for item in items:
            if item.id not in ids:
                self.result.leave_out(reason, kind, item.id)


def _identity(item: Item) -> tuple[object, ...]:
    return question_key(item.question), item.history, item.asker
