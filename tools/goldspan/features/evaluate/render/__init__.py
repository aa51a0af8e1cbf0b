"""Scores and comparisons as text, Markdown and HTML."""
