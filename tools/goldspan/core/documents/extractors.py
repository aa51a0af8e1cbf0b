"""A document's bytes as the text that offsets point into."""

from functools import cache
from typing import NamedTuple

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode

_KINDS = {
    **dict.fromkeys(("md", "markdown", "mdx", "txt", "text", "rst", "adoc"), "text"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    "pdf": "pdf",
    "docx": "word",
}
_LIBRARIES = {"text": (), "html": ("markdownify",), "pdf": ("pypdfium2",), "word": ("mammoth", "markdownify")}
_EXCLUDE = "or list it under `corpus.exclude` in params.yaml."


class Extracted(NamedTuple):
    text: str
    warning: str = ""


def kind_of(doc_id: str) -> str | None:
    """The reader for this file, if there is one."""
    return _KINDS.get(doc_id.rpartition(".")[2].lower())


@cache
def extractor_version(kind: str) -> str:
    if kind == "text":
        return kind
    from importlib.metadata import version

    return ", ".join(f"{library} {version(library)}" for library in _LIBRARIES[kind])


def extract(doc_id: str, data: bytes, encoding: str) -> Extracted:
    file, kind = f"corpus/{doc_id}", kind_of(doc_id)
    if len(data) > limits.DOCUMENT_BYTES:
        raise limits.file_too_large(file, limits.DOCUMENT_BYTES, f"Split it, {_EXCLUDE}")
    if data.startswith(b"version https://git-lfs."):
        raise InputError.of("corpus-incomplete", "is a Git LFS pointer", "Run `git lfs pull`.", file=file)
    remedy = (
        "Save it as UTF-8, or name its encoding under `corpus.encodings` in params.yaml, "
        f"such as `'{doc_id}': gb18030`."
    )
    if kind == "text":
        return Extracted(decode(data, file, encoding, remedy))
    from goldspan.core.documents import rich_text

    try:
        if kind == "html":
            found = Extracted(rich_text.from_html(decode(data, file, encoding, remedy)))
        else:
            found = rich_text.from_pdf(data) if kind == "pdf" else rich_text.from_word(data, file)
    except InputError:
        raise
    except Exception as error:  # The parsers raise a wide and undocumented range on broken files.
        cause = f"cannot be read as {kind}: {error or type(error).__name__}"
        raise InputError.of("document-unreadable", cause, f"Replace it, {_EXCLUDE}", file=file) from None
    if not found.text.strip():
        cause = "has no text; it may be a scan"
        raise InputError.of("document-unreadable", cause, f"Run OCR on it, {_EXCLUDE}", file=file)
    return found
