"""Remembering for which items the sightings held nothing new, so that an edit costs only those it touches."""

from functools import cache
from itertools import islice

from xxhash import xxh3_128_hexdigest

from goldspan.core.model.record import digest_of
from goldspan.services.engine import engine_version
from goldspan.services.repository.files import write_atomically
from goldspan.services.repository.project import Project
from goldspan.services.search.sightings import StoredSightings, Watch
from goldspan.services.testset.watching import WatchedItem

# Those of other branches and other testsets are kept too, up to this number.
_OTHERS_KEPT = 50_000


class QuietItems:
    """The keys of the searches that ended without new text."""

    def __init__(self, project: Project) -> None:
        self._path = project.cache("verdicts") / "quiet"
        self._stored = dict.fromkeys(self._path.read_bytes().decode().split() if self._path.exists() else ())
        self._used: dict[str, None] = {}
        self._setting = digest_of([engine_version(), project.corpus.successors])
        self._barred = cache(lambda doc_ids: digest_of(sorted(doc_ids)))

    def key(self, item: WatchedItem, watch: Watch, found: StoredSightings) -> str:
        """Digests all that decides whether an item has new text."""
        spans = [(span.key, span.source, list(span.probes)) for span in item.spans]
        recorded = watch.snapshot and watch.snapshot.copies
        parts = self._setting, self._barred(item.barred), watch.key, found.digest, spans, item.cited, recorded
        return xxh3_128_hexdigest(ascii(parts).encode())

    def __contains__(self, key: str) -> bool:
        return key in self._stored

    def add(self, key: str) -> None:
        """Notes that a search ended without new text."""
        self._used[key] = None

    def save(self) -> None:
        """Stores the keys, if any is new."""
        if self._used.keys() - self._stored.keys():
            write_atomically(
                self._path, "\n".join(self._used | dict.fromkeys(islice(self._stored, _OTHERS_KEPT)))
            )
