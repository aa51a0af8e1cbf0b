"""The one client for LLMs, with its cache."""
