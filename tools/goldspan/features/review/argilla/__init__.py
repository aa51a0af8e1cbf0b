"""Argilla: its API, and the form in which it shows a task."""
