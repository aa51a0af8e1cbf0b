"""What `synth` draws on: the units to ask about, distant partners, and a search for answers."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from goldspan.core.chunking.pooling import PooledPassage, passage_of
from goldspan.core.model.chunk import Chunk
from goldspan.core.model.errors import InputError
from goldspan.core.model.item import Item
from goldspan.core.model.progress import Progress
from goldspan.core.text.language import is_chinese
from goldspan.core.text.normalize import letters_and_numbers
from goldspan.features.synth.rules.answering import seems_to_answer
from goldspan.features.synth.rules.topic_units import AskableDocuments, UnitChoice, statements
from goldspan.features.synth.rules.verification import distant
from goldspan.features.synth.settings import SynthSettings
from goldspan.services.llm.client import Failure, Llm
from goldspan.services.manifest.build import current_manifest
from goldspan.services.repository.project import Project
from goldspan.services.search.grading import PASSAGES_PER_PROMPT, llm_judge
from goldspan.services.search.index import POOL_REACH, SearchIndex, search_index
from goldspan.services.testset.outlet_gate import OutletGate

_PARTNERS_TRIED = 10
# A sentence with this share of a question's words and word pairs has nearly all its words.
_SURELY_ANSWERS = 0.6
_MAY_ANSWER = 0.5


class SourcePassages:
    """Finds the passages of the corpus that `synth` asks about and checks against."""

    def __init__(self, project: Project, settings: SynthSettings, progress: Progress) -> None:
        self._project, self._settings, self._progress = project, settings, progress
        self._corpus, self.gate = project.corpus, OutletGate.open(project)
        self._manifest = current_manifest(project, progress)

    @cached_property
    def _index(self) -> SearchIndex:
        return search_index(self._project, self._manifest, self._progress)

    def open_documents(self, named: Sequence[str]) -> list[str]:
        """The documents to ask about: those named, or all in force that may go to an LLM."""
        corpus = self._corpus
        for doc_id in named:
            corpus.text(doc_id)
            if not self.gate.allows_document(doc_id):
                remedy = "Leave it out, or change `access.confidential` in params.yaml."
                raise InputError.of("confidential", "may not go to an LLM", remedy, file=corpus.path(doc_id))
        return sorted(set(named)) or list(filter(self.gate.allows_document, corpus.in_force))

    def topics(self, doc_ids: Sequence[str], items: Sequence[Item], seed: int) -> Iterator[UnitChoice]:
        """Yields the units to ask about, uncited ones first.

        Drafts do not count as cover, so a run that is repeated or resumed follows the same plan.
        """
        quoted: dict[str, list[str]] = {}
        for span in (span for item in items if item.status == "ready" for span in item.spans()):
            quoted.setdefault(span.doc_id, []).append(span.quote)
        return AskableDocuments(doc_ids, self._corpus.text, quoted, self._settings.unit_size, seed).topics()

    def partner(self, unit: PooledPassage, attempt: int) -> PooledPassage | None:
        """A passage that is like the unit and far from it."""

        def allowed(chunk: Chunk) -> bool:
            far = distant(unit.place, chunk.place, self._settings.distance)
            in_force = chunk.doc_id not in self._corpus.successors
            return far and in_force and self.gate.allows_document(chunk.doc_id)

        own, chinese = letters_and_numbers(unit.text), is_chinese(unit.text)
        chunks = self._index.search_among(unit.text, _PARTNERS_TRIED, allowed, POOL_REACH)
        similar = self._passages(chunks, unit.text)
        others = (p for p in similar if statements(p.text) and letters_and_numbers(p.text) not in own)
        found = [passage for passage in others if is_chinese(passage.text) == chinese]
        return found[attempt % len(found)] if found else None

    def answerable(self, items: Sequence[Item], llm: Llm) -> dict[str, str | Failure]:
        """The faults of questions that should have no answer. Every document counts, even a closed one."""
        faults: dict[str, str | Failure] = {}
        pools = {}
        for item in items:
            hits = self._index.search(item.question, PASSAGES_PER_PROMPT)
            pool = self._passages(hits, item.question)
            if any(self._worded_alike(item, passage) for passage in pool):
                faults[item.id] = "answerable"
            else:
                pools[item.id] = item.question, pool
        questions, pooled = [question for question, _ in pools.values()], [pool for _, pool in pools.values()]
        # With no ceiling, a judge that sees an answer is believed even if it misquotes.
        judged = llm_judge(llm, self.gate, 1).score(questions, pooled, self._progress)
        for item_id, scored in zip(pools, judged, strict=True):
            if isinstance(scored, Failure):
                faults[item_id] = scored
            elif any((passage.score or 0) >= _MAY_ANSWER for passage in scored):
                faults[item_id] = "answerable"
        return faults

    def _worded_alike(self, item: Item, passage: PooledPassage) -> bool:
        """No LLM reads a confidential passage after this, so there less likeness is enough."""
        enough = _SURELY_ANSWERS if self.gate.allows_document(passage.place.doc_id) else 0
        return seems_to_answer(passage.text, item.question, enough)

    def _passages(self, chunks: Sequence[Chunk], query: str) -> list[PooledPassage]:
        return [passage_of(chunk, self._corpus.text(chunk.doc_id), query, ()) for chunk in chunks]
