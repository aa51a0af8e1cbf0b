"""Agreement between people, and shares with their intervals."""
