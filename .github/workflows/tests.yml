name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  pytest:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install what the window tests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libgl1 libegl1 libgl1-mesa-dri libfontconfig1 libxi6 libxrender1 xvfb xdotool
      - run: uv run pytest
        env:
          # With CI set, a test that cannot draw fails. Only Linux is sure to have OpenGL 3.3.
          CI: ${{ runner.os == 'Linux' && 'true' || '' }}
