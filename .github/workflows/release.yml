name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: pipx run maturin build --release --locked --out dist
      - name: Run the example, which must block
        run: if target/release/tribunal audit --diff examples/orders.patch; then exit 1; else [ $? -eq 1 ]; fi
      - name: Pack the binary with its manual and completions
        run: |
          name="tribunal-$GITHUB_REF_NAME-$(rustc --print host-tuple)"
          mkdir "$name"
          cp README.md LICENSE-* "$(find target/release -maxdepth 1 -name tribunal -o -name tribunal.exe)" "$name"
          target/release/tribunal man > "$name/tribunal.1"
          for shell in bash fish zsh; do target/release/tribunal completions "$shell" > "$name/tribunal.$shell"; done
          tar -czf "dist/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum tribunal-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes tribunal-* SHA256SUMS
