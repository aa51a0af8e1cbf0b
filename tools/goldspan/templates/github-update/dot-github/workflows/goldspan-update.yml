name: goldspan update

on:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency: goldspan-update

defaults:
  run:
    working-directory: @FOLDER@

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      DVC_NO_ANALYTICS: "1"
      # Only for documents in another private repository. The token must read that one and this one.
      GIT_TOKEN: ${{ secrets.CORPUS_READ_TOKEN || github.token }}
      # Only for a bucket. The keys must read it, and write the DVC remote.
      AWS_ACCESS_KEY_ID: ${{ secrets.DVC_KEY_ID }}
      AWS_SECRET_ACCESS_KEY: ${{ secrets.DVC_SECRET }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Let git and DVC take the token from the environment
        run: |
          git config --global "credential.$GITHUB_SERVER_URL.helper" \
            "!f() { echo username=x-access-token; echo password=\$GIT_TOKEN; }; f"

      - name: Install goldspan
        run: |
          if [ -f goldspan-requirements.txt ]; then
            pip install --quiet --requirement goldspan-requirements.txt
          else
            pip install --quiet .
          fi

      - name: Update the documents
        run: |
          goldspan corpus pull
          goldspan corpus update --push
          # Exit code 1 says that items need review, which is what the pull request is for.
          goldspan check --base HEAD --format markdown > "$RUNNER_TEMP/summary.md" || [ $? = 1 ]

      - name: Open a pull request
        env:
          # With GitHub's own token, the check does not start by itself on the new pull request.
          GH_TOKEN: ${{ secrets.CORPUS_UPDATE_TOKEN || github.token }}
          GIT_TOKEN: ${{ secrets.CORPUS_UPDATE_TOKEN || github.token }}
        run: |
          if git diff --quiet; then
            echo "The documents have not changed."
            exit
          fi
          # People settle items on that branch, so it is never written over.
          open=$(gh pr list --limit 1000 --json headRefName,isCrossRepository \
            --jq '.[] | select(.isCrossRepository | not) | .headRefName')
          if grep '^corpus-update/' <<< "$open"; then
            echo "That earlier update is still open. Merge or close it first."
            exit
          fi
          branch="corpus-update/$GITHUB_RUN_ID"
          git switch --create "$branch"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --all --message "Update the documents"
          git push origin "$branch"
          gh pr create --base "$GITHUB_REF_NAME" --head "$branch" \
            --title "Update the documents" --body-file "$RUNNER_TEMP/summary.md"
