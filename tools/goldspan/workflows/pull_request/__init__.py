"""`check` and `diff`."""
