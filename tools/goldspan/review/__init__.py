"""Rules for what people review, and in which order."""
