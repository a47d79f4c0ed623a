name: SkillGrow
description: Compares each skill that a pull request changes with the base commit, and reports in the job summary.
branding: {icon: trending-up, color: green}

inputs:
  budget:
    description: The most executions to spend on each changed skill.
    default: "80"
  api-key:
    description: The model's key. A pull request from a fork has none, so skills that need one are skipped.
    default: ""
  api-key-env:
    description: The variable in which skillgrow.toml expects that key.
    default: OPENAI_API_KEY
  base:
    description: The commit to compare with.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  project:
    description: The folder that holds skillgrow.toml.
    default: .
  python:
    description: A Python in which SkillGrow is installed. By default, the action installs its own copy.
    default: ""

runs:
  using: composite
  steps:
    - name: Install SkillGrow
      if: inputs.python == ''
      shell: bash
      run: |
        export UV_PROJECT_ENVIRONMENT="$RUNNER_TEMP/skillgrow"
        sh "$GITHUB_ACTION_PATH/uvw" sync --quiet --frozen --no-default-groups --project "$GITHUB_ACTION_PATH"

    - name: Fetch the base commit
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 -- origin "$BASE" ||
          echo "The base commit could not be fetched."

    - name: Compare the changed skills
      shell: bash
      working-directory: ${{ inputs.project }}
      env:
        PYTHON: ${{ inputs.python }}
        BASE: ${{ inputs.base }}
        BUDGET: ${{ inputs.budget }}
        KEY: ${{ inputs.api-key }}
        KEY_NAME: ${{ inputs.api-key-env }}
        NO_SECRETS: ${{ github.actor == 'dependabot[bot]' || (github.event.pull_request && github.event.pull_request.head.repo.full_name != github.repository) }}
      run: |
        options=(--base "$BASE" --budget "$BUDGET" --summary "$GITHUB_STEP_SUMMARY")
        if [ -n "$KEY" ]; then
          export "$KEY_NAME=$KEY"
        elif [ "$NO_SECRETS" = true ]; then
          options+=(--keyless)
        fi
        "${PYTHON:-$RUNNER_TEMP/skillgrow/bin/python}" -P -m skillgrow.cli.action "${options[@]}"
