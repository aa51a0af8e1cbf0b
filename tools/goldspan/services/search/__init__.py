"""Finding passages: BM25, embeddings, and what a run retrieved."""
