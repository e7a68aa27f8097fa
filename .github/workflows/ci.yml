name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - run: scripts/test
      - run: scripts/lint

  test-cli:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --package rolecall-cli
      - run: cargo test --locked --package rolecall-tests --test cli

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            build: scripts/package
          - os: macos-latest
            build: npm --prefix ui ci && npm --prefix ui run tauri -- build --bundles dmg
          - os: windows-latest
            build: npm --prefix ui ci && npm --prefix ui run tauri -- build --bundles nsis
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release --package rolecall-cli
      - run: ${{ matrix.build }}
      - uses: actions/upload-artifact@v4
        with:
          name: rolecall-${{ runner.os }}
          if-no-files-found: error
          path: |
            target/release/rolecall
            target/release/rolecall.exe
            target/release/bundle/deb/*.deb
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
