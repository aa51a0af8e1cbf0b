"""One normaliser, sentence splitter and outline, for English and Chinese."""
