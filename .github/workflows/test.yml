name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2

      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

      - if: runner.os == 'macOS'
        run: cargo test --locked
      # The tests of the whole product need a Unix shell, signals and permissions.
      - if: runner.os == 'Windows'
        run: cargo test --locked --lib
      - if: runner.os != 'Linux'
        run: |
          cargo build --locked
          .ci/smoke target/debug/warlock
          target/debug/warlock check
