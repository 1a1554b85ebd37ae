- name: Find Tribunal's source
  id: source
  run: |
    [ -n "$TRIBUNAL_SOURCE" ] || { echo "Set the variable TRIBUNAL_SOURCE to the git URL of Tribunal." >&2; exit 2; }
    echo "commit=$(git ls-remote "$TRIBUNAL_SOURCE" "${TRIBUNAL_REF:-HEAD}" | tail -n 1 | cut -f 1)" >> "$GITHUB_OUTPUT"
    echo "$HOME/.tribunal/bin" >> "$GITHUB_PATH"
- uses: actions/cache@v6
  with:
    path: ~/.tribunal
    key: tribunal-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.commit }}
- name: Install Tribunal
  env:
    COMMIT: ${{ steps.source.outputs.commit }}
  run: |
    [ -x ~/.tribunal/bin/tribunal ] && exit
    rustup toolchain install 1.100 --profile minimal
    cargo +1.100 install --locked --root ~/.tribunal --git "$TRIBUNAL_SOURCE" --rev "$COMMIT"
