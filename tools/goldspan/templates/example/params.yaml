format_version: 1

corpus:
  exclude: []  # patterns as in .gitignore, relative to corpus/

access:
  scopes:
    "restricted/**": [finance]

chunking:
  strategy: recursive  # recursive, fixed, clause, document or external
  size: 600
  overlap: 0
  ids: content  # content, position or clause

split:
  holdout: 0.2
