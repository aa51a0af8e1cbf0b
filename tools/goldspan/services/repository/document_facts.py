"""Remembering something of each document for as long as its file is untouched, so that it is not read again.

As in git and DVC, a file is untouched while its size, times and inode stay. Locks never rely on this.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from goldspan.core.model.progress import Progress, no_progress
from goldspan.services.engine import engine_version
from goldspan.services.repository.corpus import Corpus
from goldspan.services.repository.files import WorkingFiles, write_atomically
from goldspan.services.repository.project import Project

T = TypeVar("T")
# A file that changed so lately may change again within one tick of its file system's clock.
_SETTLED_NANOSECONDS = 2 * 10**9
_BATCH = 100


def of_each_document(
    project: Project, name: str, fact: Callable[[Corpus, str], T], progress: Progress = no_progress
) -> dict[str, T]:
    """Returns a fact of each document, by doc_id. It must be plain JSON, and is remembered under `name`."""
    corpus, path = project.corpus, project.cache("documents") / f"{name}.json"
    made_by, known = f"{engine_version()} {project.format_version}", dict[str, list[Any]]()
    with suppress(OSError, ValueError):
        known = json.loads(path.read_bytes()).get(made_by, {})
    settled = time.time_ns() - _SETTLED_NANOSECONDS
    stamps = {doc_id: _stamp(project, doc_id, settled) for doc_id in corpus.doc_ids}
    found = {doc_id: row[1] for doc_id, row in known.items() if row[0] == stamps.get(doc_id)}
    unread = [doc_id for doc_id in stamps if doc_id not in found]
    batches = [unread[at : at + _BATCH] for at in range(0, len(unread), _BATCH)]
    for facts in corpus.spread(partial(_facts, fact), batches, len(batches)):
        found |= facts
        progress("Reading documents", len(found), len(stamps))
    kept = {doc_id: [stamp, found[doc_id]] for doc_id, stamp in stamps.items() if stamp}
    if kept and kept != known:
        write_atomically(path, json.dumps({made_by: kept}))
    return {doc_id: found[doc_id] for doc_id in stamps}


def _facts(fact: Callable[[Corpus, str], T], corpus: Corpus, doc_ids: list[str]) -> dict[str, T]:
    return {doc_id: fact(corpus, doc_id) for doc_id in doc_ids}


def _stamp(project: Project, doc_id: str, settled: int) -> str | None:
    """None where nothing may be remembered."""
    if isinstance(files := project.files, WorkingFiles):
        with suppress(OSError):  # Reading the file will say what is wrong.
            corpus = project.corpus
            file = files.locate(corpus.path(doc_id)).stat()
            if max(file.st_mtime_ns, file.st_ctime_ns) < settled:
                read_as = f"{corpus.encoding(doc_id)} {corpus.readers.version(doc_id)}"
                return f"{file.st_size} {file.st_mtime_ns} {file.st_ctime_ns} {file.st_ino} {read_as}"
    return None
