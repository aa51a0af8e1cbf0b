"""The back end for Argilla."""
