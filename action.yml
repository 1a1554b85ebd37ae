name: Tribunal
description: Review a pull request and gate it with a label and a commit status

inputs:
  arguments:
    description: Arguments for `tribunal`, split on whitespace
    default: audit --pr auto --full --publish
  mode:
    description: observe, advise or enforce. Defaults to the mode in the policy
    required: false
  token:
    description: A token that can write pull requests and statuses
    default: ${{ github.token }}

outputs:
  verdict:
    description: APPROVE, REQUEST_CHANGES or NEEDS_HUMAN_ELEVATION
    value: ${{ steps.tribunal.outputs.verdict }}
  blocking:
    description: The number of blocking issues
    value: ${{ steps.tribunal.outputs.blocking }}
  elevated:
    description: The number of issues that need human review
    value: ${{ steps.tribunal.outputs.elevated }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "digest=$(find Cargo.lock src tribunal -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v6
      with:
        path: ~/.tribunal
        key: tribunal-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Build outside the checkout, so that the pull request's cargo configuration does not apply.
      working-directory: ${{ github.action_path }}
      run: |
        rustup toolchain install 1.100 --profile minimal
        cargo +1.100 install --locked --root ~/.tribunal --path .
    - id: tribunal
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        ARGUMENTS: ${{ inputs.arguments }}
        MODE: ${{ inputs.mode }}
      run: |
        [ -z "$MODE" ] || export TRIBUNAL_MODE="$MODE"
        read -ra arguments <<< "$ARGUMENTS"
        ~/.tribunal/bin/tribunal "${arguments[@]}"
