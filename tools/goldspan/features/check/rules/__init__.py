"""The rules that `check` applies, and what a change did. No I/O."""
