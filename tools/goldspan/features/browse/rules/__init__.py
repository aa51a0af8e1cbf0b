"""Which items fit a filter, and which sections have no question."""
