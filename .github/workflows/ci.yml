name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - run: .venv/bin/nox -s oldest
        if: matrix.python == '3.11'

  # Hosted Windows and macOS runners have no OpenGL 3.3, so these run the tests that draw nothing.
  others:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install nox
      - run: >-
          nox -s tests --
          tests/stack tests/time/test_clock.py tests/transitions/test_phases.py
          tests/app/test_ask.py tests/app/test_registrations.py tests/app/test_loop.py
          tests/saves/test_values.py tests/saves/test_slots.py
