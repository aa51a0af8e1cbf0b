"""Reading a run, and turning its ids, spans and texts into places in today's corpus."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from uuid import UUID

from goldspan.core.matching.match import TextMatch
from goldspan.core.matching.search import Wanted, find_passages, searchable
from goldspan.core.matching.sought import Sought
from goldspan.core.model.chunk import Chunk, Place
from goldspan.core.model.errors import Finding, first_findings, raise_if_any
from goldspan.core.model.evidence import quote_digest
from goldspan.core.model.run import Passage, PassageReference, Retrieved, Run
from goldspan.services.manifest.own_chunks import document_finder
from goldspan.services.manifest.parquet import Manifest
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.files import read_whole
from goldspan.services.search.run_files import parse_run

Choose = Callable[[str, Sequence[Place]], Place]
"""Given an item's id, picks among the places of a text that the corpus holds more than once."""

_OUR_ID = re.compile(r".*_(?:chunk|clause)_\S+")
_ONE_WORD = re.compile(r"[!-~]+")
# Some ASCII with no space or Chinese punctuation, or a name with a number after it: `a b.md#3`.
_LIKE_A_NAME = re.compile(r"(?=.*[!-~])[^\s，。；：！？、]+|.*\S[#_]\d+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_STALE = (
    "The system's index may have an old chunking. Index it from today's chunks and run it again, "
    "or have it return spans or text without ids."
)
_NOWHERE = Retrieved()


def read_run(path: Path) -> Run:
    """Reads a run from a file, in any of its formats."""
    return parse_run(read_whole(path), path)


def place_run(
    run: Run, corpus: Corpus, manifest: Manifest, choose: Choose = lambda item_id, places: places[0]
) -> dict[str, list[Retrieved]]:
    """From item id to passages, best first. Stale ids and spans are an InputError."""
    passages = Passages(
        (given for reply in run.replies.values() for given in reply.retrieved), corpus, manifest
    )
    findings = []
    for reply in run.replies.values():
        if fault := next(filter(None, map(passages.faults.get, reply.retrieved)), None):
            findings.append(Finding("stale-run", *fault, run.file, run.lines.get(reply.id), reply.id))
    raise_if_any(first_findings(findings))
    return {
        item_id: [passages.placed(given, item_id, choose) for given in reply.retrieved]
        for item_id, reply in run.replies.items()
    }


class Passages:
    """Places many passages with one look at the manifest and, if some are texts, at the corpus."""

    def __init__(self, passages: Iterable[PassageReference], corpus: Corpus, manifest: Manifest) -> None:
        self.faults: dict[PassageReference, tuple[str, str]] = {}
        """The cause and the remedy, for each passage that cannot be of today's corpus."""
        self._corpus = corpus
        self._placed: dict[PassageReference, Retrieved] = {}
        self._matches: dict[PassageReference, TextMatch] = {}
        self._searchable = lru_cache(1)(partial(searchable, corpus))
        names = {given: _name(given) for given in dict.fromkeys(passages)}
        self._chunks = _lookup(manifest, {name for name in names.values() if name})
        # Among texts, one word may be a document's last chunk. Among ids, it is a stale one.
        self._of_texts = not self._chunks and any(
            isinstance(given, str) and given and not _LIKE_A_NAME.fullmatch(given) for given in names
        )
        self._unplaced = {row["chunk_id"]: row for row in manifest.unplaced}
        texts: dict[PassageReference, str] = {}
        # In order of document, since few are kept in memory.
        for given in sorted(names, key=lambda given: self._document(given, names[given])):
            if (text := self._place(given)).strip():
                texts[given] = text
        wanted = [Wanted(text, self._named(given)) for given, text in texts.items()]
        for (given, text), match in zip(texts.items(), find_passages(wanted, corpus), strict=True):
            self._place_text(given, text, match)

    def placed(self, given: PassageReference, item_id: str, choose: Choose) -> Retrieved:
        """Returns a passage's places. `choose` picks one where the text repeats."""
        found = self._placed.get(given, _NOWHERE)
        if self._matches and (match := self._matches.get(given)):
            first, *more = (choose(item_id, stretch.places) for stretch in match.body)
            found = Retrieved(*first, found.characters, match.share, tuple(more))
        if (named := self._named(given)) and named not in found.doc_ids:
            return replace(found, named=named) if found.doc_id else replace(found, doc_id=named, share=0.0)
        return found

    @cached_property
    def _find_document(self) -> Callable[[str], str | None]:
        return document_finder(self._corpus)

    def _named(self, given: PassageReference) -> str | None:
        """The document that a passage says it is from, which decides a leak whatever its text."""
        if isinstance(given, Passage) and (name := given.doc_id):
            return name if name in self._corpus else self._find_document(name) or name
        row = self._unplaced.get(_name(given)) if self._unplaced else None
        return row["doc_id"] if row else None

    def _document(self, given: PassageReference, name: str | None) -> str:
        if name in self._chunks:
            return self._chunks[name].doc_id
        return (given.doc_id or "") if isinstance(given, Passage) else ""

    def _place(self, given: PassageReference) -> str:
        """Settles an id or a span. Of any other passage, returns the text to look for."""
        name = _name(given)
        chunk = self._chunks.get(name or "")
        if row := self._unplaced.get(name):
            share = row.get("share", 0.0)
            self._placed[given] = replace(Retrieved.at(chunk.place), share=share) if chunk else _NOWHERE
            return given.text or "" if isinstance(given, Passage) else ""
        if not isinstance(given, Passage):
            if chunk:
                self._placed[given] = Retrieved.at(chunk.place)
            elif given and (_OUR_ID.fullmatch(given) or (_ONE_WORD.fullmatch(given) and not self._of_texts)):
                self._unknown(given, given)
            else:
                return given or ""
        elif name and not chunk and not given.text_digest:
            self._unknown(given, name)
        elif chunk or given.span:
            self._place_checked(given, chunk.place if chunk else None)
        else:
            return given.text or ""
        return ""

    def _place_checked(self, given: Passage, chunk: Place | None) -> None:
        span = given.span
        if chunk and span and chunk != span and not given.text_digest:
            self.faults[given] = f"the span given with `{given.chunk_id}` is not that chunk's", _STALE
        elif place := next((place for place in (span, chunk) if place and self._holds(given, place)), None):
            self._placed[given] = Retrieved.at(place)
        elif chunk and not given.text_digest:
            self.faults[given] = f"the text given with `{given.chunk_id}` is not that chunk's", _STALE
        elif span and span.doc_id not in self._corpus:
            self.faults[given] = f"`{span.doc_id}` is not a document", self._corpus.hint(span.doc_id)
        else:
            doc_id, start, end = span or chunk or ("", 0, 0)
            self.faults[given] = (
                f"today's {doc_id} does not have the retrieved text at {start}-{end}",
                "Run the system on today's corpus. Offsets count code points, with LF line ends.",
            )

    def _holds(self, given: Passage, place: Place) -> bool:
        if place.doc_id not in self._corpus or place.end_char > len(whole := self._corpus.text(place.doc_id)):
            return False
        text = whole[place.start_char : place.end_char]
        if given.text_digest:
            return given.text_digest == quote_digest(text)
        if not given.text or given.text == text:
            return True
        return self._searchable(place.doc_id).says(Sought(given.text), place.start_char, place.end_char)

    def _place_text(self, given: PassageReference, text: str, match: TextMatch) -> None:
        self._placed[given] = Retrieved(characters=len(text.strip()), share=0.0)
        if match.stretches:
            self._matches[given] = match
        elif not isinstance(given, Passage) and _LIKE_A_NAME.fullmatch(text):
            self._unknown(given, text)

    def _unknown(self, given: PassageReference, name: str) -> None:
        self.faults[given] = f"the manifest has no chunk `{name[:80]}`", _STALE


def _lookup(manifest: Manifest, names: set[str]) -> dict[str, Chunk]:
    """Some stores give a UUID back in capitals, or without its hyphens."""
    chunks = manifest.lookup(names)
    if uuids := {name: str(UUID(name)) for name in names - chunks.keys() if _UUID.fullmatch(name)}:
        found = manifest.lookup(set(uuids.values()))
        chunks |= {name: found[uuid] for name, uuid in uuids.items() if uuid in found}
    return chunks


def _name(given: PassageReference) -> str | None:
    return given.chunk_id if isinstance(given, Passage) else given
