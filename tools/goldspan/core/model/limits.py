"""Sizes past which input is refused. Each is well above what real users bring."""

from goldspan.core.model.errors import InputError

MEGABYTE = 1024 * 1024

LINE_BYTES = 16 * MEGABYTE
"""One record of a JSONL or CSV file."""
DOCUMENT_BYTES = 256 * MEGABYTE
"""One document of the corpus."""
DOCUMENT_VALUES = 2_000_000
"""The cells of a CSV document, or the values of a JSON document."""
UNPACKED_BYTES = 1024 * MEGABYTE
"""A Word or Excel file, unzipped."""
FILE_BYTES = 2048 * MEGABYTE
"""Any file that is read whole."""
PDF_PAGES = 20_000
"""One PDF."""
PDF_CHARACTERS = 20_000_000
"""The text of one PDF, which a small file can hold many times over."""
PDF_PAGE_CHARACTERS = 200_000
"""The text of one page of a PDF."""
SETTINGS_BYTES = MEGABYTE
"""params.yaml, or a document's sidecar."""
NESTING = 64
"""Levels of JSON or YAML."""
MARKUP_NESTING = 512
"""Levels of HTML, as in a browser."""
MARKDOWN_SIGNS = 2_000_000
"""The line ends and signs of markup in one Markdown file. Parsing takes most of a kilobyte for each."""
OFFICE_NESTING = 200
"""Levels of XML in a Word, PowerPoint or Excel file."""
OFFICE_XML_BYTES = 256 * MEGABYTE
"""The XML of such a file, unzipped."""


def nested_too_deeply(limit: int = MARKUP_NESTING) -> ValueError:
    """The cause for which a reader refuses markup of more than `limit` levels."""
    return ValueError(f"its elements are nested more than {limit} deep")


def file_too_large(file: object, limit: int, remedy: str = "Split it into smaller files.") -> InputError:
    """The error for a file of more than `limit` bytes."""
    return InputError.of("too-large", f"is larger than {limit // MEGABYTE} MB", remedy, file=file)


def line_too_long(file: object, line: int, limit: int) -> InputError:
    """The error for a line of more than `limit` bytes."""
    cause = f"the line is longer than {limit // MEGABYTE} MB"
    return InputError.of("too-large", cause, "Put one record on each line.", file=file, line=line)
