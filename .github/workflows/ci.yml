name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs 1.0.0 from its commit
      - uses: astral-sh/setup-uv@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: uv python install 3.11 3.12 3.13
      - name: Checks, tests, the home-network lab, three browsers, installs and Wine
        run: |
          sudo git config --system --add safe.directory '*'
          sudo --preserve-env env "PATH=$PATH" bash .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs 1.0.0 from its commit
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
      - run: uv run --extra dev pytest
      - run: uv run --extra dev pytest -m slow -n 2
