# Builds everything that a release ships, and attaches it to a draft release. It publishes to no package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    name: Wheel and binary for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-26-intel, target: x86_64-apple-darwin }
          - { runner: macos-26, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      # This comes first: it writes the notices that the wheel takes too, and on Linux the wheel is built in a
      # container that leaves files of its own under target/.
      - name: Build the binary
        run: |
          cargo build --release --locked
          target/release/agent-descriptor check docs/examples/clause-reviewer.json
          cargo xtask dist notices
          mkdir dist staged
          cp LICENSE LICENSE-THIRD-PARTY-NOTICES.txt README.md staged
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/agent-descriptor.exe staged
            (cd staged && 7z a "../dist/agent-descriptor-$TARGET.zip" .)
          else
            cp target/release/agent-descriptor staged
            tar -czf "dist/agent-descriptor-$TARGET.tar.gz" -C staged .
          fi
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: Use the wheel
        run: |
          python -m pip install --no-index --find-links dist --only-binary :all: agent-descriptor
          python -m agent_descriptor keygen -o agent.key
          python xtask/interop/python/main_job.py docs/examples/clause-reviewer.json agent.key > signed.json
          python -m agent_descriptor verify signed.json
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  portable:
    name: Source distribution, npm package and playground
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown && rustup default stable
      - name: Build
        run: |
          cargo xtask dist sdist js
          tar -czf target/dist/playground.tar.gz -C target/dist playground
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: |
            target/dist/*.tar.gz
            target/dist/*.tgz
          if-no-files-found: error

  draft:
    name: Draft release
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Attach everything, with checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ../SHA256SUMS ./*
