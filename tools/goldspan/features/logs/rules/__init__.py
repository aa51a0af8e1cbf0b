"""Rules for sampling a log and for bad cases. No I/O."""
