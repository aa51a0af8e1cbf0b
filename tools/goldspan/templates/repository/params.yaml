format_version: 2

corpus:
  exclude: []  # patterns as in .gitignore, relative to corpus/

access:
  scopes: {}  # such as {"hr/**": [hr]}

chunking:
  strategy: recursive  # recursive, fixed, clause, document or external
  size: 600
  overlap: 0
  ids: content  # content, position or clause

# With the `models` extra, new text is also found by its meaning:
# new_text: {embeddings: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}

split:
  holdout: 0.2

# `goldspan check --base` takes the next two sections, and the one above, from the base.
check:
  severity: {}  # such as {ready-in-inbox: error}
  allow_queued: false  # true lets a corpus update merge with items under review
  coverage:
    adversarial: {min: 0.1, max: 0.2}

release:
  allow_model_labels: false
