# Builds the archives and wheels, and keeps them with the run. Nothing is published.
name: Dist

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        # A Linux binary needs a C library at least as new as its builder's, so those are the oldest on offer.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pipx install maturin
      - run: scripts/dist
      - name: Try the archive
        run: |
          tar -xzf target/dist/*.tar.gz -C target
          .ci/smoke "$(echo target/warlock-*)/warlock"
      - name: Try the wheel
        run: |
          pipx install target/dist/*.whl
          .ci/smoke warlock
      - uses: actions/upload-artifact@v4
        with:
          name: warlock-${{ matrix.os }}
          path: target/dist
