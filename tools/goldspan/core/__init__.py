"""Rules and records that do no I/O."""
