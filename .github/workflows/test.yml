name: Test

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
  everything:
    name: Linux, with displays, network namespaces and PostgreSQL
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: python:3.11-bookworm
      # Network namespaces and tap devices need it.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  portable:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install, with no compiler
        run: |
          python -m pip install --only-binary=:all: --editable ".[dev]"
      # Under CI=true a test fails, instead of skipping, for want of root or a display.
      - run: CI=false python -m pytest
      - name: Two real processes play a match
        run: swars demo --score-to 2
