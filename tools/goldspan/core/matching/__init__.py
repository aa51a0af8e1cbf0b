"""The one matcher, which places outside text in the corpus: quotes, retrieved passages and a team's chunks.

`search` is the way in for a corpus, and `searchable` for one document. Both give a `TextMatch` (`match`).

Two texts are compared by their `letters`, so spacing, punctuation, letter case and typography do not matter,
while amounts do. `walk` follows a text through the words that a reader sees, and steps over markup, link
targets and furniture. `stretches` decides what counts of a text that is there only in part. `sieve` picks the
documents that are worth parsing, and `nearest` says what a missing quote came closest to.

Similarity never places anything.
"""
