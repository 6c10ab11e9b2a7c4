# This workflow has not been run yet.
name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # some tests open what the first release stored
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run

  # What a student does: install, start, and run every notebook.
  student:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
      - run: uv run --no-dev rlcourse start --no-launch
      - run: uv run pytest notebooks solutions tests/test_start.py tests/test_check.py tests/test_solve.py

  # What an instructor does: grade a class, in the WebAssembly sandbox.
  instructor:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
      - run: uv run --no-dev rlcourse grade solutions/bn --out results
      - run: uv run pytest --slow tests/grading/test_wasm.py tests/grading/test_wasm_download.py tests/grading/test_windows.py
