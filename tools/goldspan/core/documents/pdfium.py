"""The one door to PDFium."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

# PDFium corrupts the process when two threads call it at once, even for different documents.
_LOCK = threading.Lock()


@contextmanager
def opened_pdf(data: bytes) -> Iterator[Any]:
    """Opens a PDF for this thread alone. Close each page inside the block, or another thread may free it."""
    import pypdfium2

    with _LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
        yield pdf
