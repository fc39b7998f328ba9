name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian 12, for its RenderDoc packages, with the oldest Rust that Cargo.toml allows.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - name: Keep the pictures that differ from their references
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: pictures
          path: target/tmp/*.png
          if-no-files-found: ignore

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows, apple]
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 60
    env:
      CARGO_INCREMENTAL: 0
      CARGO_PROFILE_DEV_DEBUG: false
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.system }}
      - run: tests/${{ matrix.system }}

  bevy:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 60
    env:
      CARGO_INCREMENTAL: 0
      PLUVIA_LAVAPIPE: 1
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: engine/bevy
      - run: engine/bevy/test
