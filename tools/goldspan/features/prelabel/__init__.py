"""`prelabel`: proposing evidence for questions that have none."""
