"""Other tools' offsets as code points into a document's clean text."""

from collections.abc import Iterator
from pathlib import Path

from goldspan.features.exchange.formats.incoming import Batch, Quote, clean
from goldspan.services.tables.text_lines import read_text


def verified_start(raw: str, quote: str, start: int) -> int | None:
    """Where the quote stands in `clean(raw)`, if any way of counting puts it at `start`."""
    if start >= 0:
        for text, offset in _readings(raw, start):
            if text.startswith(quote, offset) or text.startswith(clean(quote), offset):
                return len(clean(text[:offset]))
    return None


def _readings(raw: str, start: int) -> Iterator[tuple[str, int]]:
    yield raw, start
    for encoding, width in (("utf-16-le", 2), ("utf-8", 1)):
        yield raw, len(raw.encode(encoding)[: start * width].decode(encoding, errors="ignore"))
    # The offsets may have been counted before a checkout changed the line ends.
    yield (plain := clean(raw)), start
    yield plain.replace("\n", "\r\n"), start
    yield "\ufeff" + plain, start


def read_folder(batch: Batch, folder: Path, encoding: str) -> None:
    """Adds every text file under the folder, by its path there. Links that lead out are not followed."""
    top = folder.resolve()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        is_text = path.suffix.lower() in (".md", ".txt") and not name.startswith(".") and "/." not in name
        if is_text and path.is_file() and path.resolve().is_relative_to(top):
            batch.add_document(name, read_text(path, encoding))


def quote_in(batch: Batch, name: str, text: str, start: int) -> Quote:
    """A quote of one of the batch's documents, or else of one that the corpus has."""
    if name in batch.documents:
        return Quote(clean(text), name, verified_start(batch.documents[name], text, start))
    return Quote(clean(text), name, None if start < 0 else start)
