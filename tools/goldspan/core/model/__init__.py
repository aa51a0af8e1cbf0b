"""Records, settings, findings and errors."""
