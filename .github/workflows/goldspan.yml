name: goldspan

on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: goldspan-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    working-directory: "."

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
      FROM_FORK: ${{ github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository }}
      DVC_NO_ANALYTICS: "1"
      # Only for documents in another private repository. The token must read that one and this one.
      GIT_TOKEN: ${{ secrets.CORPUS_READ_TOKEN || github.token }}
      # Only for a DVC remote. Use keys that can read the remote and cannot write it.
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

      - name: Let git and DVC take the token from the environment
        run: |
          git config --global "credential.$GITHUB_SERVER_URL.helper" \
            "!f() { echo username=x-access-token; echo password=\$GIT_TOKEN; }; f"

      - name: Install the goldspan that the base pins
        run: |
          # Only the change that first adds goldspan has a base with no pin.
          for commit in "$BASE" HEAD; do
            if git show "$commit:./goldspan-requirements.txt" > "$RUNNER_TEMP/pin.txt" 2> /dev/null; then
              exec pip install --quiet --requirement "$RUNNER_TEMP/pin.txt"
            elif git grep --quiet goldspan "$commit" -- pyproject.toml; then
              mkdir "$RUNNER_TEMP/base"
              GIT_LFS_SKIP_SMUDGE=1 git archive "$commit" | tar -x -C "$RUNNER_TEMP/base"
              exec pip install --quiet "$RUNNER_TEMP/base"
            fi
          done
          echo "Nothing pins goldspan. Run 'goldspan init' in $PWD, and commit what it writes."
          exit 1

      - name: Pull the documents from where the base keeps them
        run: |
          if [ "$FROM_FORK" = true ]; then
            goldspan corpus pull --base "$BASE"
          else
            goldspan corpus pull --base "$BASE" --trust-first
          fi

      - name: Annotate the lines
        run: goldspan check --base "$BASE" --format github

      - name: Write the summary
        if: ${{ !cancelled() }}
        run: goldspan check --base "$BASE" --format markdown >> "$GITHUB_STEP_SUMMARY"
