"""A file of the corpus, before it is read."""

import codecs
from typing import NamedTuple

from goldspan.core.model import limits
from goldspan.core.model.errors import InputError
from goldspan.core.model.jsonl import decode

OR_EXCLUDE = "or list it under `corpus.exclude` in params.yaml."


class Extracted(NamedTuple):
    """A document's text, and what could not be read of it."""

    text: str
    warning: str = ""


class DocumentFile(NamedTuple):
    """A document's name and bytes, with the encoding that params.yaml gives it, if any."""

    doc_id: str
    data: bytes
    encoding: str | None = None

    @property
    def path(self) -> str:
        """The file as messages name it."""
        return f"corpus/{self.doc_id}"

    @property
    def suffix(self) -> str:
        """The ending of the name, in lower case and without the dot."""
        return self.doc_id.rpartition(".")[2].lower()

    def text(self) -> str:
        """Decodes the bytes, with no BOM and with LF line ends."""
        remedy = (
            "Save it as UTF-8, or name its encoding under `corpus.encodings` in params.yaml, "
            f"such as `'{self.doc_id}': gb18030`."
        )
        marked = self.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return decode(self.data, self.path, self.encoding or ("utf-16" if marked else "utf-8"), remedy)

    def check(self) -> None:
        """Refuses a file that is too large, or that only points to the real one."""
        if len(self.data) > limits.DOCUMENT_BYTES:
            raise limits.file_too_large(self.path, limits.DOCUMENT_BYTES, f"Split it, {OR_EXCLUDE}")
        if self.data.startswith(b"version https://git-lfs."):
            remedy = "Install Git LFS, and run `git lfs pull` or `goldspan corpus pull`."
            raise InputError.of("corpus-incomplete", "is a Git LFS pointer", remedy, file=self.path)

    def too_many_values(self) -> InputError:
        """Makes the error for a file with more cells or values than the limit."""
        cause = f"has more than {limits.DOCUMENT_VALUES:,} cells or values"
        return InputError.of("too-large", cause, f"Split it, {OR_EXCLUDE}", file=self.path)

    def unreadable(self, kind: str, error: Exception) -> InputError:
        """Words a parser's failure as an error that a person can act on."""
        cause = f"cannot be read as {kind}: {error or type(error).__name__}"
        return InputError.of("document-unreadable", cause, f"Replace it, {OR_EXCLUDE}", file=self.path)
