"""Indexes from words to the texts that have them, and BM25 over such indexes."""
