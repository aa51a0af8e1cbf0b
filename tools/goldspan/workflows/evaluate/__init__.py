"""Running a system, scoring it, and comparing scores."""
