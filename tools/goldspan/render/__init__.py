"""Typed results as text, JSON, Markdown and HTML."""
