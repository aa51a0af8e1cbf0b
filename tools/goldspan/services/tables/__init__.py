"""Reading and writing users' row files."""
