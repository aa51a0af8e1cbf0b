"""Measurements. This is a real package, so that an installed one of the same name cannot hide it."""
