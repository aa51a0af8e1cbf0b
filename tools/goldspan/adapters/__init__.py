"""Outside formats, libraries and services."""
