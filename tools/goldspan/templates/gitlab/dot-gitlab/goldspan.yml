# For a DVC remote or a bucket, set its keys as CI/CD variables, such as AWS_ACCESS_KEY_ID.
.goldspan:
  image: python:3.12
  variables:
    FOLDER: @FOLDER@
    GIT_DEPTH: "0"
    DVC_NO_ANALYTICS: "1"
  before_script:
    - |
      cd "$FOLDER"
      scratch=$(mktemp -d)
      if git grep --quiet filter=lfs -- ':(top,glob)**/.gitattributes' && ! command -v git-lfs; then
        apt-get update -qq && apt-get install -qq -y git-lfs
      fi
      # Another private project must list this one in its job token allowlist.
      git config --global "credential.$CI_SERVER_URL.helper" \
        "!f() { echo username=gitlab-ci-token; echo password=\$CI_JOB_TOKEN; }; f"
      BASE=HEAD
      if [ -n "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" ]; then
        git fetch --quiet "$CI_MERGE_REQUEST_PROJECT_URL.git" "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        BASE=$(git rev-parse FETCH_HEAD)
      fi
    - |
      # Install the goldspan that the base pins. Only the change that first adds it has a base with no pin.
      for commit in "$BASE" HEAD; do
        if git show "$commit:./goldspan-requirements.txt" > "$scratch/pin.txt" 2> /dev/null; then
          pip install --quiet --requirement "$scratch/pin.txt"
          break
        elif git grep --quiet goldspan "$commit" -- pyproject.toml; then
          mkdir "$scratch/base"
          GIT_LFS_SKIP_SMUDGE=1 git archive "$commit" | tar -x -C "$scratch/base"
          pip install --quiet "$scratch/base"
          break
        fi
      done

goldspan:
  extends: .goldspan
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      if [ "$CI_MERGE_REQUEST_SOURCE_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        goldspan corpus pull --base "$BASE" --trust-first
      else
        goldspan corpus pull --base "$BASE"
      fi
    - goldspan check --base "$BASE" --format markdown > "$CI_PROJECT_DIR/goldspan-summary.md" || [ $? = 1 ]
    - goldspan check --base "$BASE"
  artifacts:
    when: always
    expose_as: goldspan summary
    paths: [goldspan-summary.md]

# Runs in a pipeline schedule. CORPUS_UPDATE_TOKEN is a project access token with the scopes api and write_repository.
goldspan-update:
  extends: .goldspan
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $CORPUS_UPDATE_TOKEN
  script:
    - goldspan corpus pull
    - goldspan corpus update --push
    - goldspan check --base HEAD --format markdown > "$scratch/summary.md" || [ $? = 1 ]
    - |
      requests="$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests"
      api() { curl --silent --show-error --fail --header "PRIVATE-TOKEN: $CORPUS_UPDATE_TOKEN" "$@"; }
      open=$(api "$requests?state=opened&labels=corpus-update")
      if git diff --quiet; then
        echo "The documents have not changed."
      elif [ "$open" != "[]" ]; then
        echo "An earlier update is still open. Merge or close it first."
      else
        branch="corpus-update/$CI_PIPELINE_ID"
        git -c user.name="$GITLAB_USER_NAME" -c user.email="$GITLAB_USER_EMAIL" \
          commit --all --message "Update the documents"
        CI_JOB_TOKEN=$CORPUS_UPDATE_TOKEN git push "$CI_PROJECT_URL.git" "HEAD:refs/heads/$branch"
        api "$requests" --data-urlencode "description@$scratch/summary.md" --data labels=corpus-update \
          --data-urlencode "source_branch=$branch" --data-urlencode "target_branch=$CI_COMMIT_BRANCH" \
          --data-urlencode "title=Update the documents" > /dev/null
      fi
