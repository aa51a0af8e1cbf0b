"""A document's bytes as the text that the offsets of format 1 point into."""

from goldspan.core.documents.readers import FileKind
from goldspan.core.documents.source import DocumentFile, Extracted
from goldspan.core.model.errors import InputError

_READERS = (
    FileKind("text", "", ("md", "markdown", "mdx", "txt", "text", "rst", "adoc"), own_text=True),
    FileKind("html", "", ("html", "htm", "xhtml"), libraries=("markdownify",)),
    FileKind("pdf", "", ("pdf",), libraries=("pypdfium2",)),
    FileKind("word", "", ("docx",), libraries=("mammoth", "markdownify")),
)
BY_SUFFIX = {suffix: reader for reader in _READERS for suffix in reader.suffixes}


def extract(file: DocumentFile) -> Extracted:
    """Converts an HTML, Word or PDF file to text."""
    from goldspan.core.format1 import rich_text

    kind = BY_SUFFIX[file.suffix].kind
    try:
        if kind == "html":
            found = Extracted(rich_text.from_html(file.text()))
        else:
            found = (
                rich_text.from_pdf(file.data) if kind == "pdf" else rich_text.from_word(file.data, file.path)
            )
    except InputError:
        raise
    except Exception as error:  # The parsers raise a wide and undocumented range on broken files.
        raise file.unreadable(kind, error) from None
    return found if found.text.strip() else found._replace(text="")
