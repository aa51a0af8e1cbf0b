"""Which items belong together, and on which side they go."""
