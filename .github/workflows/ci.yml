name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          # `tox -e released` installs an earlier commit.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install tox tox-uv
      - run: tox ${{ runner.os != 'Linux' && '-e tests,faults' || '' }} -- --cov
      - run: tox -m slow
        if: runner.os == 'Linux'

  contracts:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: python -m pip install tox tox-uv
      - name: Allow the network namespace that the hosts run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: tox -e ${{ github.event_name == 'schedule' && 'contracts-latest' || 'contracts' }}

  editors:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install tox tox-uv
      - run: conda create -qy -p "$RUNNER_TEMP/editors" --override-channels -c conda-forge 'nvim>=0.12' helix code-server
      - name: Allow the network namespace that the editors run in
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: MNEMA_TEST_EDITORS="$RUNNER_TEMP/editors" tox -e editors
