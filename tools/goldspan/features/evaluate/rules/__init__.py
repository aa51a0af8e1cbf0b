"""Rules that score a run, and the statistics of the scores. No I/O."""
