"""Finding a document by the title that people know it by."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from goldspan.core.text.normalize import words
from goldspan.services.repository.corpus import Corpus

_HEAD = 2000


class Titles:
    """The documents that some names may mean, by their titles, first headings and file names."""

    def __init__(self, corpus: Corpus, names: Collection[str]) -> None:
        """Reads the corpus once, and only if there is a name to find."""
        self._exact: defaultdict[str, set[str]] = defaultdict(set)
        self._partial: defaultdict[str, set[str]] = defaultdict(set)
        keys = {name: key for name in names if (key := _key(name)).strip()}
        for doc_id, text in corpus.texts() if keys else ():
            titles, head = [_key(PurePosixPath(doc_id).stem)], _key(text[:_HEAD])
            # Parsing is slow, and a text file's title is among its first words.
            if not corpus.readers.is_own_text(doc_id) or any(key in head for key in keys.values()):
                document = corpus.document(doc_id)
                heading = next((block.words for block in document.blocks if block.kind == "heading"), "")
                titles += [_key(document.title), _key(heading)]
            for name, key in keys.items():
                if any(key in title for title in titles):
                    (self._exact if key in titles else self._partial)[name].add(doc_id)

    def exactly(self, name: str) -> str | None:
        """The one document whose title is this name."""
        return next(iter(self._exact[name])) if len(self._exact[name]) == 1 else None

    def fitting(self, name: str) -> set[str]:
        """The documents with this title, or else those whose title contains it."""
        return self._exact[name] or self._partial[name]


def _key(text: str) -> str:
    return f" {' '.join(words(text.replace('_', ' ')))} ".casefold()
