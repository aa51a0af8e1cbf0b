"""Sizes past which input is refused. Each is well above what real users bring."""

MEGABYTE = 1024 * 1024

LINE_BYTES = 16 * MEGABYTE
"""One record of a JSONL or CSV file."""
DOCUMENT_BYTES = 256 * MEGABYTE
"""One document of the corpus."""
UNPACKED_BYTES = 1024 * MEGABYTE
"""A Word or Excel file, unzipped."""
FILE_BYTES = 2048 * MEGABYTE
"""Any file that is read whole."""
SETTINGS_BYTES = MEGABYTE
"""params.yaml, or a document's sidecar."""
NESTING = 64
"""Levels of JSON or YAML."""
