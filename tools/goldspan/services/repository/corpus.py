"""The documents under `corpus/`: which there are, their text, and who may read them."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from goldspan.core.anchoring.page import Job, Page, Result
from goldspan.core.documents.model import Document
from goldspan.core.documents.source import DocumentFile
from goldspan.core.model.chunk import Place
from goldspan.core.model.corpus_settings import AccessSettings, CorpusSettings, Sidecar
from goldspan.core.model.errors import Finding, InputError
from goldspan.core.model.evidence import Reading
from goldspan.core.model.item import Asker
from goldspan.core.model.record import digest_of, validate
from goldspan.core.model.yaml_text import parse_yaml_mapping
from goldspan.services.processes import in_processes
from goldspan.services.repository.files import Files, WorkingFiles
from goldspan.services.repository.patterns import last_match, matcher
from goldspan.services.repository.reading import DocumentReaders

_SIDECAR_SUFFIXES = (".meta.json", ".meta.yaml", ".meta.yml")
# Never documents. Those that are not sidecars, such as Amazon Bedrock's, are named as files with no reader.
_METADATA = (*_SIDECAR_SUFFIXES, ".metadata.json")
# Hidden files, and the locks, backups and thumbnails that editors and file managers leave.
_LITTER = re.compile(r"(?i)(^|/)(\.|~\$|~wrl|#[^/]*#$|(thumbs\.db|desktop\.ini)$)|(~|\.swp|\.dvc)$")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_DOCUMENTS_IN_MEMORY = 64
_PAGES_IN_MEMORY = 16
# Each takes up to 200 MB, and a command is to stay below 1 GB.
_MOST_PROCESSES = 3


class Corpus:
    """The documents of one revision. It is what anchoring knows as `Documents`."""

    def __init__(
        self,
        files: Files,
        settings: CorpusSettings,
        access: AccessSettings,
        cache: Callable[[str], Path],
        format_version: int,
    ) -> None:
        self.readers = DocumentReaders(format_version)
        self.reading: Reading | None = None if format_version == 1 else "seen"
        self.skipped: set[str] = set()
        """The documents that `texts` has passed over, since they cannot be read."""
        self._made_from = files, settings, access, cache, format_version
        self._files = files
        self._cache = cache
        self._excluded = matcher(settings.exclude)
        self._encoding = last_match(settings.encodings)
        self._scopes = last_match(access.scopes)
        self._confidential = frozenset(access.confidential)
        self._recent = lru_cache(_DOCUMENTS_IN_MEMORY)(self._text)
        self._pages = lru_cache(_PAGES_IN_MEMORY)(self._page)

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets another process open the same corpus."""
        return Corpus, self._made_from

    @cached_property
    def _paths(self) -> dict[str, str]:
        names = [name for name in self._files.under("corpus") if not is_litter(name)]
        if garbled := [name for name in names if _UNDECODED.search(name) and not self._excluded(name)]:
            remedy = "Rename it. An archive made on Windows may need `unzip -O gb18030`."
            raise InputError.of("encoding", "its name is not UTF-8", remedy, file=f"corpus/{garbled[0]}")
        # macOS may spell an accented name decomposed; a doc_id is the same on every system.
        return {unicodedata.normalize("NFC", name): f"corpus/{name}" for name in names}

    @cached_property
    def doc_ids(self) -> list[str]:
        """The documents' names, sorted."""
        return sorted(doc_id for doc_id in self._paths if doc_id in self)

    @property
    def unsupported(self) -> list[str]:
        """Files of a type that has no reader."""
        others = (name for name in self._paths if name not in self and not name.endswith(_SIDECAR_SUFFIXES))
        return [name for name in others if not self._excluded(name)]

    @property
    def file_names(self) -> list[str]:
        """The names of all files but sidecars, whether or not they are read."""
        return [name for name in self._paths if not name.endswith(_SIDECAR_SUFFIXES)]

    @property
    def lone_sidecars(self) -> dict[str, str]:
        """From each name that has a sidecar but no file, to the sidecar's path."""
        sidecars = (name for name in self._paths if name.endswith(_SIDECAR_SUFFIXES))
        described = {name.rpartition(".meta.")[0]: self._paths[name] for name in sidecars}
        return {name: path for name, path in described.items() if name not in self._paths}

    def __contains__(self, doc_id: object) -> bool:
        if not isinstance(doc_id, str):
            return False
        is_document = self.readers.reader(doc_id) is not None and not doc_id.lower().endswith(_METADATA)
        return is_document and doc_id in self._paths and not self._excluded(doc_id)

    def path(self, doc_id: str) -> str:
        """Returns a document's file, as it is spelled on disk."""
        return self._paths[doc_id]

    def encoding(self, doc_id: str) -> str | None:
        """Returns the encoding that params.yaml gives a document, if any."""
        return self._encoding(doc_id)

    def text(self, doc_id: str) -> str:
        """Returns the text that offsets point into."""
        return self._recent(doc_id)

    def text_at(self, place: Place) -> str:
        """Returns the text that stands at a place."""
        return self.text(place.doc_id)[place.start_char : place.end_char]

    def document(self, doc_id: str) -> Document:
        """Returns a document with its blocks. In format 1, those of the text that it extracted."""
        if self.reading is None and not self.readers.is_own_text(doc_id):
            return self.readers.document(DocumentFile(f"{doc_id}.md", self.text(doc_id).encode()))
        return self._readers_for(doc_id).document(self._file(doc_id))

    def page(self, doc_id: str, reading: Reading | None) -> Page:
        """Prepares a document for anchoring. `reading` is a pin's own, or else the corpus's."""
        return self._pages(doc_id, reading)

    def _page(self, doc_id: str, reading: Reading | None) -> Page:
        from goldspan.core.anchoring.seen_page import SeenPage

        return SeenPage(doc_id, self.document(doc_id), reading) if reading else self._format_1_page(doc_id)

    def _format_1_page(self, doc_id: str) -> Page:
        from goldspan.core.format1.carried_page import CarriedPage
        from goldspan.core.format1.page import Format1Page

        text, readers = self.text(doc_id), replace(self._readers_for(doc_id), format_version=1)
        if self.reading and readers.reader(doc_id) and not readers.is_own_text(doc_id):
            with suppress(InputError):  # Today's readers open files that those of format 1 do not.
                if (old_text := readers.text(self._file(doc_id)).text) != text:
                    return CarriedPage(doc_id, old_text, self.document(doc_id))
        return Format1Page(doc_id, text)

    def warnings(self, doc_id: str) -> list[Finding]:
        """Says that a document is empty, or what its reader could not represent."""
        return self.readers.warnings(doc_id, self._readers_for(doc_id).text(self._file(doc_id)))

    def _text(self, doc_id: str) -> str:
        return self._readers_for(doc_id).text(self._file(doc_id)).text

    def _readers_for(self, doc_id: str) -> DocumentReaders:
        own_text = self.readers.is_own_text(doc_id)
        return self.readers if own_text else replace(self.readers, folder=self._cache("text"))

    def _file(self, doc_id: str) -> DocumentFile:
        if doc_id not in self:
            raise InputError.of("unknown-document", f"corpus/{doc_id} is not a document", self.hint(doc_id))
        return DocumentFile(doc_id, read_bytes(self._files, self.path(doc_id)), self.encoding(doc_id))

    def text_digest(self, doc_id: str) -> str:
        """Digests a document's text."""
        return text_digest(self._text(doc_id))

    def content(self, doc_id: str) -> tuple[str, int]:
        """Returns a digest of a document's bytes, whatever its line ends, and their number."""
        data = read_bytes(self._files, self.path(doc_id))
        lines = data.replace(b"\r\n", b"\n") if b"\r" in data else data
        return xxh3_64_hexdigest(lines) + (self.encoding(doc_id) or ""), len(data)

    def fingerprint(self, doc_id: str) -> str:
        """Digests all that a document's text and blocks are made from, but for goldspan's own code."""
        file = self._file(doc_id)
        read_as = f"{self.readers.format_version} {self.readers.version(doc_id)} {file.encoding}"
        return f"{read_as} {xxh3_128_hexdigest(file.data)}"

    def spread(
        self, work: Callable[["Corpus", Job], Result], jobs: Iterable[Job], count: int
    ) -> Iterator[Result]:
        """Yields each job's result, in order. Processes cannot share the git that reads a revision."""
        workers = _MOST_PROCESSES if isinstance(self._files, WorkingFiles) else 1
        return in_processes(partial(work, self), jobs, count, workers)

    def texts(self, doc_ids: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        """Of these documents or of all, those that can be read. The manifest stage reports the others."""
        for doc_id in self.doc_ids if doc_ids is None else doc_ids:
            try:
                yield doc_id, self._text(doc_id)
            except InputError:
                self.skipped.add(doc_id)

    def hint(self, doc_id: str, besides: str = "") -> str:
        """What to tell someone who named a document that is not here, and cannot have meant `besides`."""
        from rapidfuzz import fuzz, process

        if doc_id in self._paths:
            return "It is excluded in params.yaml, or of a type that has no reader."
        others = [one for one in self.doc_ids if one != besides]
        close = process.extractOne(doc_id, others, scorer=fuzz.ratio, processor=str.lower, score_cutoff=60)
        return (f"Did you mean `{close[0]}`? " if close else "") + "A doc_id is the path under corpus/."

    def sidecar(self, doc_id: str) -> Sidecar:
        """Reads the file of metadata beside a document."""
        for suffix in _SIDECAR_SUFFIXES:
            if path := self._paths.get(doc_id + suffix):
                data = read_bytes(self._files, path)
                # JSON may be indented with tabs, which YAML refuses.
                fields = parse_yaml_mapping(data.replace(b"\t", b" ") if "json" in suffix else data, path)
                return validate(Sidecar, fields, file=path)
        return _NO_SIDECAR

    @cached_property
    def _superseded_by(self) -> dict[str, list[str]]:
        direct: dict[str, list[str]] = {}
        described = {name.rpartition(".meta.")[0] for name in self._paths if name.endswith(_SIDECAR_SUFFIXES)}
        for doc_id in sorted(filter(self.__contains__, described)):
            for old in self.sidecar(doc_id).supersedes:
                direct.setdefault(unicodedata.normalize("NFC", old), []).append(doc_id)
        return direct

    def supersedes_warnings(self) -> Iterator[Finding]:
        """Says which sidecars supersede a document that is not here, whether mistyped, moved or deleted."""
        for old, (doc_id, *_) in self._superseded_by.items():
            if old not in self._paths:
                cause = f"its sidecar supersedes `{old}`, which is not a document"
                remedy = f"{self.hint(old, doc_id)} If it was deleted, take it out of `supersedes`."
                yield Finding("supersedes-unknown", cause, remedy, self.path(doc_id), severity="warning")

    @cached_property
    def successors(self) -> dict[str, tuple[str, ...]]:
        """For each document that sidecars say is superseded, the newest documents that replace it."""
        direct = self._superseded_by
        newest: dict[str, tuple[str, ...]] = {}
        try:
            for doc_id in TopologicalSorter(direct).static_order():
                newest[doc_id] = tuple(
                    sorted({d for one in direct.get(doc_id, ()) for d in newest[one] or [one]})
                )
        except CycleError as error:
            cause, remedy = (
                f"sidecars supersede in a circle: {', '.join(error.args[1])}",
                "Correct `supersedes`.",
            )
            raise InputError.of("schema", cause, remedy, file="corpus") from None
        return {doc_id: newest[doc_id] for doc_id in direct}

    @cached_property
    def in_force(self) -> list[str]:
        """The documents that no other supersedes."""
        return [doc_id for doc_id in self.doc_ids if doc_id not in self.successors]

    def newest(self, places: Sequence[Place]) -> list[Place]:
        """Of the places of one text, those whose document is not superseded by another that has it too."""
        holders = {place.doc_id for place in places}
        return [place for place in places if holders.isdisjoint(self.successors.get(place.doc_id, ()))]

    def scopes(self, doc_id: str) -> tuple[str, ...]:
        """Empty for a document that anyone may read."""
        own = self.sidecar(doc_id).scopes
        return own if own is not None else self._scopes(doc_id) or ()

    def is_confidential(self, doc_id: str) -> bool:
        """Whether it has a confidential scope. `OutletGate` decides what follows from that."""
        return not self._confidential.isdisjoint(self.scopes(doc_id))

    def may_read(self, asker: Asker | None, doc_id: str) -> bool:
        """Whether an asker has a scope that the document needs."""
        scopes = self.scopes(doc_id)
        return not scopes or (asker is not None and not set(scopes).isdisjoint(asker.scopes))


_NO_SIDECAR = Sidecar.model_construct()


def is_litter(name: str) -> bool:
    """Whether a file is hidden, or is what an editor or a file manager leaves behind."""
    return bool(_LITTER.search(name))


def read_bytes(files: Files, path: str) -> bytes:
    """Reads a file of the corpus, which may be a link into DVC's cache."""
    data = files.read(path)
    if data is None:
        remedy = "Run `dvc pull`, or remove the link."
        raise InputError.of("corpus-incomplete", "is a link to a file that is not there", remedy, file=path)
    return data


def text_digest(text: str) -> str:
    """Digests a document's text."""
    return hashlib.sha256(text.encode()).hexdigest()


def corpus_digest(text_digests: Mapping[str, str]) -> str:
    """From doc_id to `text_digest`: the same whatever the line ends or the Parquet writer."""
    return digest_of(dict(text_digests))
