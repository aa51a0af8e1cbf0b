# Turn on with `pre-commit install`; goldspan must be on PATH.
repos:
  - repo: local
    hooks:
      - id: goldspan-check
        name: goldspan check
        entry: goldspan @CD@check --base HEAD
        language: system
        pass_filenames: false
        always_run: true
