"""The account of a run of `synth` or `vary`: every candidate is added, known, or left out for a reason."""

from dataclasses import dataclass, field

from goldspan.core.model.replies import CAUSES, Failure, Usage

REASONS: dict[str, str] = {
    "not_a_question": "the question is empty or far too long",
    "wrong_language": "the question is in another language than its source",
    "mentions_passage": "the question refers to a passage that no user sees",
    "quote_not_verbatim": "a quote is not in the passage word for word",
    "no_quote": "there is no quote, or only a heading or a single word",
    "no_answer": "there is no answer",
    "answer_unsupported": "the answer has a number or date that the passage lacks",
    "copies_quote": "the question copies its quote",
    "duplicate": "the question is a duplicate",
    "not_multi_hop": "the question does not need two distant passages",
    "no_distant_passage": "there is no distant passage to combine with",
    "answerable": "the corpus seems to answer the unanswerable question",
    "meaning_changed": "a number, date or negation differs from the original's",
    "not_negated": "the question is neither negated nor rhetorical",
    "premise_not_false": "no false premise is named, or the evidence states it",
    "holdout": "the item belongs to the holdout; --holdout varies it too",
    "not_ready": "the item is a draft, retired, under review, or tied to both splits",
    "confidential": "the evidence is confidential, so it goes to no LLM",
    "nothing_to_attack": "the attack needs an `answer` item with evidence",
    "no_partner": "no other item of its split, asker and language has distant evidence",
    **{str(cause): meaning for cause, meaning in CAUSES.items()},
}


@dataclass(frozen=True)
class Rejected:
    """A candidate or an item that was left out, and why."""

    reason: str
    """A key of REASONS."""
    kind: str
    subject: str
    """The candidate question; failing that, the document or the item that it was to come from."""
    detail: str = ""


@dataclass
class SynthResult:
    """What a run of `synth` or `vary` added and left out."""

    added: list[str] = field(default_factory=list)
    drafts: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    """Made by an earlier run."""
    reasons: dict[str, int] = field(default_factory=dict)
    left_out: list[Rejected] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unfinished: bool = False
    """The budget or the server stopped it, and another run would go on."""
    usage: Usage | None = None

    def leave_out(self, why: str | Failure, kind: str, subject: str) -> None:
        """Records that something was left out, for a key of REASONS or for a failure of the LLM."""
        reason, detail = (why.cause, why.detail) if isinstance(why, Failure) else (why, "")
        self.unfinished |= isinstance(why, Failure) and why.passing
        self.reasons[reason] = self.reasons.get(reason, 0) + 1
        self.left_out.append(Rejected(reason, kind, subject, detail))
