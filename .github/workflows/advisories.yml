# Fails when a dependency has a published security advisory. It is apart from `.ci/run`, which needs no GitHub.
name: Advisories

on:
  schedule:
    - cron: "0 6 * * 1"
  pull_request:
    paths: [Cargo.lock, deny.toml]

permissions:
  contents: read

jobs:
  advisories:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked cargo-deny@0.19.0
      - run: cargo deny --locked check advisories
