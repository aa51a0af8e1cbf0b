"""Cutting documents into chunks, and covering spans with them."""
