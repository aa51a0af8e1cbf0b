stages:
  manifest:
    cmd: python stages/manifest.py
    # Only this stage depends on the corpus: DVC hashes a folder again for each stage that names it.
    deps:
      - chunks
      - corpus
      - stages/engine-version.txt
      - stages/manifest.py
    params:
      - access
      - chunking
      # Named apart, since DVC's run cache ignores any nested key called `size` and would restore old chunks.
      - chunking.size
      - corpus
      - format_version
    outs:
      - manifests/chunks.parquet
      - manifests/documents.parquet
      - manifests/unplaced
    metrics:
      - manifests/metrics/manifest.json:
          cache: false
  remap:
    cmd: python stages/remap.py
    deps:
      - manifests/chunks.parquet
      - manifests/documents.parquet
      - stages/engine-version.txt
      - stages/remap.py
      - testsets
    # The whole file, since DVC refuses a section that is absent, and `new_text` is optional.
    params:
      - params.yaml:
    outs:
      - manifests/resolved
      - manifests/review_queue.jsonl
    metrics:
      - manifests/metrics/remap.json:
          cache: false
  push_review:
    cmd: python stages/push_review.py
    # DVC sees neither the environment nor the server, so this runs every time. It writes no file.
    always_changed: true
    deps:
      - manifests/resolved
  score:
    cmd: python stages/score.py
    deps:
      - manifests/chunks.parquet
      - manifests/documents.parquet
      - stages/engine-version.txt
      - stages/score.py
      - testsets
    # The whole file, since DVC refuses a section that is absent, and `scoring` and `gates` are optional.
    params:
      - params.yaml:
    outs:
      - manifests/scores
    metrics:
      - manifests/metrics/score.json:
          cache: false
