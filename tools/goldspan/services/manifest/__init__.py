"""Cutting the corpus into chunks, and the Parquet files that list them."""
