name: goldspan

on: pull_request

permissions:
  contents: read

concurrency:
  group: goldspan-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      BASE: origin/${{ github.base_ref }}
      DVC_NO_ANALYTICS: "1"
      # Only for a corpus under DVC. Use keys that can read the remote and cannot write it.
      AWS_ACCESS_KEY_ID: ${{ secrets.DVC_READ_ONLY_KEY_ID }}
      AWS_SECRET_ACCESS_KEY: ${{ secrets.DVC_READ_ONLY_SECRET }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install the goldspan that the base pins
        run: |
          mkdir "$RUNNER_TEMP/base"
          git archive "$BASE" | tar -x -C "$RUNNER_TEMP/base"
          pip install --quiet "$RUNNER_TEMP/base"

      - name: Pull the corpus from the base's remote
        if: hashFiles('corpus.dvc') != ''
        run: |
          # A .dvc file can also name an address to import from.
          if grep -vE '^(outs:|[- ] (md5|size|nfiles|hash|path|remote): [A-Za-z0-9._-]+)$' corpus.dvc; then
            echo "corpus.dvc holds more than 'dvc add corpus' writes"
            exit 1
          fi
          rm -rf .dvc
          git checkout "$BASE" -- .dvc
          dvc pull corpus.dvc

      - name: Annotate the lines
        run: goldspan check --base "$BASE" --format github

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: goldspan check --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
