"""Adding imported documents to the corpus, without ever overwriting one."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from goldspan.core.model.item import generated_id
from goldspan.features.exchange.formats.incoming import clean
from goldspan.services.repository.document_names import portable_doc_id, with_name_suffix
from goldspan.services.repository.project import Project
from goldspan.services.repository.pulled import require_whole_corpus
from goldspan.services.testset.edit import Edit


def add_documents(project: Project, edit: Edit, documents: Mapping[str, str], source: str) -> dict[str, str]:
    """Adds imported documents to the corpus.

    Each one's doc_id. A document whose name another text has goes into a folder named after `source`.
    """
    require_whole_corpus(project)
    names = _Names(project.tree.under("corpus"))
    folder = portable_doc_id(source).removesuffix(".txt")
    doc_ids = {}
    for name, text in documents.items():
        plain = portable_doc_id(name)
        hashed = with_name_suffix(plain.replace("/", "_")[-60:].lstrip(".~# "), generated_id(name, text))
        for doc_id in (plain, f"{folder}/{plain}", hashed):
            if names.is_free(doc_id):
                edit.write(f"corpus/{doc_id}", text)
                names.take(doc_id)
                break
            if _text(project, edit, doc_id) == text:
                break
        doc_ids[name] = doc_id
    return doc_ids


def _text(project: Project, edit: Edit, doc_id: str) -> str | None:
    if (planned := edit.contents.get(f"corpus/{doc_id}")) is not None:
        return planned.decode()
    return clean(project.corpus.text(doc_id)) if doc_id in project.corpus else None


class _Names:
    """The paths that are taken, as Windows and macOS see them: without letter case."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._files: set[str] = set()
        self._folders: dict[str, str] = {}
        for path in paths:
            self.take(path)

    def take(self, path: str) -> None:
        self._files.add(path.casefold())
        self._folders |= {folder.casefold(): folder for folder in _folders(path)}

    def is_free(self, path: str) -> bool:
        if path.casefold() in self._files or path.casefold() in self._folders:
            return False
        return all(
            folder.casefold() not in self._files and self._folders.get(folder.casefold(), folder) == folder
            for folder in _folders(path)
        )


def _folders(path: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(path).parents[:-1]]
