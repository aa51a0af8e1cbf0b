"""Variants of items: what they inherit, and when one is not what it claims to be."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from goldspan.core.anchoring.changes import NEGATION
from goldspan.core.model.chunk import Place
from goldspan.core.model.claims import missing_quantities, states
from goldspan.core.model.item import Item, Split, generated_id
from goldspan.core.splitting.similar import QuestionIndex
from goldspan.core.text.keywords import keywords
from goldspan.core.text.language import is_chinese
from goldspan.features.synth.rules.glossary import Swap
from goldspan.features.synth.rules.prompts import Attacked, Reworded, VariantRequest
from goldspan.features.synth.rules.verification import distant, needs_both, wording_fault

# 能不能 and "or not" ask yes or no, and 非常 is "very": none of them denies anything.
_ONLY_LOOKS_NEGATIVE = re.compile(r"(?i)(.)[不没]\1|[是能可]否|非常|无论|不管|未来|\bor not\b")
_RHETORICAL = re.compile(r"(?i)难道|岂|莫非|\b(?:surely|really|seriously)\b|, right\?")
_NEIGHBOURS_TRIED = 20


def job_id(job: VariantRequest) -> str:
    """The variant's id. It is known before the LLM is asked, so that a second run asks nothing."""
    return generated_id("vary", job.kind, [parent.id for parent in job.parents])


def swapped(parent: Item, swap: Swap) -> Item:
    """The variant that a glossary's synonym makes of an item."""
    provenance = {"command": "vary", "kind": "glossary", "term": swap.term, "synonym": swap.synonym}
    variant = _child(VariantRequest("synonym", (parent,)), swap.question)
    return variant.but(id=generated_id("vary", parent.id, swap.term, swap.synonym), provenance=provenance)


def varied(job: VariantRequest, reply: Reworded | Attacked, model: str) -> Item | str:
    """The variant that a reply makes, or the name of its fault."""
    old, new = job.parents[0].question, reply.question.strip()
    if fault := wording_fault(new, is_chinese(old)):
        return fault
    variant = _child(job, new).but(labelled_by=model)
    if isinstance(reply, Attacked):
        return _attack_fault(job, reply) or _with_own_gold(variant, job.parents, reply)
    changed = missing_quantities(new, old) or missing_quantities(old, new) or _denies(old) != _denies(new)
    if changed:
        return "meaning_changed"
    # Synonyms may replace every word, but then only a person can tell that the subject is the same.
    return variant if _shares_a_word(new, job.parents[0]) else variant.but(status="draft")


def _shares_a_word(question: str, parent: Item) -> bool:
    texts = [parent.question, parent.ground_truth_answer or "", *(span.quote for span in parent.spans())]
    return not keywords(question).isdisjoint(keywords("\n".join(texts)))


def _child(job: VariantRequest, question: str) -> Item:
    parent = job.parents[0]
    attack = {} if job.kind == "paraphrase" else {"attack": job.kind, "difficulty": "adversarial"}
    return parent.but(
        id=job_id(job),
        question=question,
        data_source="synthetic",
        group=next((one.group for one in job.parents if one.group), None),
        derived_from=[one.id for one in job.parents],
        notes=None,
        provenance={"command": "vary", "kind": job.kind},
        **attack,
    )


def _denies(question: str) -> bool:
    return NEGATION.search(_ONLY_LOOKS_NEGATIVE.sub("", question)) is not None


def _attack_fault(job: VariantRequest, reply: Attacked) -> str | None:
    if reply.expected_behavior != "abstain" and not reply.answer.strip():
        return "no_answer"
    if job.kind == "negation":
        negated = _denies(reply.question) != _denies(job.parents[0].question)
        return None if negated or _RHETORICAL.search(reply.question) else "not_negated"
    if job.kind == "false_premise":
        claim = reply.false_claim.strip()
        true = not claim or any(states(entry.quote, claim) for entry in job.parents[0].evidence)
        return "premise_not_false" if true else None
    one, other = (f"{parent.question}\n{parent.ground_truth_answer or ''}" for parent in job.parents)
    joins_both = needs_both(f"{reply.question}\n{reply.answer}", one, other)
    return None if reply.expected_behavior == "answer" and joins_both else "not_multi_hop"


def _with_own_gold(variant: Item, parents: Sequence[Item], reply: Attacked) -> Item:
    """The parents' evidence is only a proposal here, and their claims were written for another answer."""
    answer, claim = reply.answer.strip(), reply.false_claim.strip()
    abstains = reply.expected_behavior == "abstain"
    forbids = variant.attack == "false_premise" and not states(answer, claim)
    risks = {parent.hallucination_risk for parent in parents}
    return variant.but(
        status="draft",
        expected_behavior=reply.expected_behavior,
        ground_truth_answer=None if abstains else answer,
        key_points=(),
        forbidden_claims=[claim] if forbids else [],
        evidence=[] if abstains else [entry for parent in parents for entry in parent.evidence],
        query_type="unanswerable" if abstains else "multi_hop" if len(parents) > 1 else variant.query_type,
        hallucination_risk=next((risk for risk in ("high", "medium", "low") if risk in risks), None),
    )


def pairs(
    parents: Sequence[Item], sides: Mapping[str, Split], places: Mapping[str, list[Place]], distance: int
) -> Iterator[tuple[Item, Item]]:
    """Related questions of one side, asker and language whose evidence lies far apart.

    Each is in one pair at most, since pairs that chained would tie the whole testset into one group.
    """
    alike: defaultdict[object, list[Item]] = defaultdict(list)
    for parent in sorted(parents, key=lambda parent: (places[parent.id], parent.id)):
        if not parent.history:
            alike[sides[parent.id], parent.asker, is_chinese(parent.question)].append(parent)
    for items in alike.values():
        index = QuestionIndex((item.id, item.question) for item in items)
        free = {item.id: item for item in items}
        while free:
            _, one = free.popitem()
            related = (match.id for match in index.similar(one.question) if not match.near_equal)
            for key in chain(related, islice(reversed(free), _NEIGHBOURS_TRIED)):
                if key in free and all(distant(a, b, distance) for a in places[one.id] for b in places[key]):
                    yield one, free.pop(key)
                    break
