"""Where evidence is today, and whether it still holds."""
