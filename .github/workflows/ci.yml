name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the first release from history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/cuecard-hosts
          key: hosts-${{ runner.os }}-${{ hashFiles('packages/e2e/src/drivers/*.ts') }}
      # The real hosts run in a user namespace, which Ubuntu 24.04 restricts by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # This image comes with PowerShell, so .ci/run needs no micromamba here.
      - run: pwsh -Version
      - run: .ci/run

  unix:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, node: 22 }
          - { os: ubuntu-24.04, node: 24 }
          - { os: ubuntu-24.04, node: current }
          - { os: macos-latest, node: lts/* }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm test
      # The launcher and the resident depend most on the system's own shell and tools.
      - run: npm test -- apps/cli/test/resident.test.ts apps/cli/test/hook-input.test.ts

  windows:
    strategy:
      fail-fast: false
      matrix:
        node: [lts/*, current]
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # The other tests drive cuecard through a POSIX shell.
      - run: npm run test:windows
