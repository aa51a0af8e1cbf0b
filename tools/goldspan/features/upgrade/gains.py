"""What a repository of format 1 would gain by upgrading."""

from goldspan.core.model.settings import FORMAT_VERSION
from goldspan.core.text.messages import counted, first_few
from goldspan.services.repository.project import Project
from goldspan.services.repository.reading import DocumentReaders


def upgrade_gains(project: Project) -> list[str]:
    """Lists the gains from the files' names alone. A repository of today's format has none."""
    if project.format_version == FORMAT_VERSION:
        return []
    corpus, readers = project.corpus, DocumentReaders(FORMAT_VERSION)
    gains = [
        "a changed table header, notice, footnote or defined term sends the items that rest on it to review",
        "new text that contradicts an answer, or answers an `abstain` item, is found",
    ]
    if converted := sum(not corpus.readers.is_own_text(doc_id) for doc_id in corpus.doc_ids):
        gains.append(f"better reading of {counted(converted, 'Word, PDF or HTML file')}, with fewer reviews")
    if skipped := list(filter(readers.reader, corpus.unsupported)):
        gains.append(f"{counted(len(skipped), 'skipped file')} would be read: {first_few(skipped)}")
    return gains
