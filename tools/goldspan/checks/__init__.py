"""The rules that `check` applies, and the summary of a change."""
