"""Other tools' names for documents: which document of the corpus one means, and what it may be saved as."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from urllib.parse import unquote

from goldspan.core.text.names import is_portable_name

# Imported names become doc_ids, so this list cannot grow with the readers.
_TEXT_ENDINGS = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc")
_REFUSED = re.compile(r'[<>:"|?*\x00-\x1f\x7f]|^[.~# ]|[. ]$')
_SCHEME_OR_DRIVE = re.compile(r"^([a-z][a-z0-9+]+://|[A-Za-z]:/)")
_ABSOLUTE = re.compile(r"([A-Za-z]:)?[/\\]")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,7}$")
_LONGEST_PART_BYTES = 120
_MOST_FOLDERS = 6


def portable_doc_id(name: str) -> str:
    """Turns a name into a path under corpus/ that every system accepts, and that is read as text."""
    parts = [_portable(part) for part in _parts(name)][-_MOST_FOLDERS - 1 :]
    doc_id = "/".join(parts[parts[0] == "corpus" and len(parts) > 1 :]) if parts else "untitled"
    return doc_id if doc_id.lower().endswith(_TEXT_ENDINGS) else doc_id + ".txt"


def without_shared_folder(names: Iterable[str]) -> dict[str, str]:
    """Maps each name to a shorter one: absolute paths lose the folder that they all share."""
    paths = {name: _parts(name) for name in names}
    folders = [parts[:-1] for name, parts in paths.items() if _ABSOLUTE.match(name)]
    shared = sum(1 for _ in takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False)))
    return {
        name: "/".join(parts[shared:]) if _ABSOLUTE.match(name) else name for name, parts in paths.items()
    }


def with_name_suffix(name: str, suffix: str) -> str:
    """Adds a suffix to a name, before its extension."""
    stem = _EXTENSION.sub("", name)
    return f"{stem}-{suffix}{name[len(stem) :]}"


class DocumentNames:
    """Finds `travel.md` from `/data/docs/travel.md`, `docs\\Travel.md`, `travel` or `travel.pdf`."""

    def __init__(self, doc_ids: Iterable[str]) -> None:
        self._doc_ids = set(doc_ids)
        self._whole: defaultdict[str, set[str]] = defaultdict(set)
        self._endings: defaultdict[str, set[str]] = defaultdict(set)
        for doc_id in self._doc_ids:
            folded = doc_id.casefold()
            for spelling in {folded, _EXTENSION.sub("", folded)}:
                self._whole[spelling].add(doc_id)
                for ending in _endings(spelling):
                    self._endings[ending].add(doc_id)

    def find(self, name: str) -> str | None:
        """Returns the doc_id that a name means, or None where no document fits or several do."""
        # The text that `import chunks` saved for a PDF comes before the PDF.
        for exact in (portable_doc_id(name), name):
            if exact in self._doc_ids:
                return exact
        path = "/".join(_parts(name)).casefold()
        spellings = (path, unquote(path), "/".join(map(_portable, _parts(path))), _EXTENSION.sub("", path))
        for spelling in spellings:
            longer = (self._whole.get(ending) for ending in _endings(spelling))
            if (
                fitting := self._whole.get(spelling)
                or self._endings.get(spelling)
                or next(filter(None, longer), None)
            ):
                fitting = {doc_id for doc_id in fitting if f"{doc_id}.txt" not in fitting}
                return next(iter(fitting)) if len(fitting) == 1 else None
        return None


def _parts(name: str) -> list[str]:
    path = _SCHEME_OR_DRIVE.sub("", unicodedata.normalize("NFC", name).strip().replace("\\", "/"))
    return [part for part in path.split("/") if part not in ("", ".", "..")]


def _endings(path: str) -> Iterator[str]:
    while path := path.partition("/")[2]:
        yield path


def _portable(part: str) -> str:
    part = _REFUSED.sub("_", part)
    if len(part.encode()) > _LONGEST_PART_BYTES:
        part = part.encode()[:_LONGEST_PART_BYTES].decode(errors="ignore") + "_"
    return part if is_portable_name(part) else f"_{part}"
