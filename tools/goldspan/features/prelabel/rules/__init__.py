"""Rules for grading and sorting proposed passages. No I/O."""
