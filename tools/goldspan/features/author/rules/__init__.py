"""Rules for merging records. No I/O."""
