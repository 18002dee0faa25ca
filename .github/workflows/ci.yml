name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        # The oldest that is supported, and the one in the Docker image.
        node: [20, 24]
    # .ci/run installs Debian's chromium-headless-shell, which Ubuntu does not package.
    container:
      image: node:${{ matrix.node }}-bookworm
      # The tests kill servers, and an init process reaps the children that they leave.
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # `ibid audit` reads the history.
          fetch-depth: 0
      - run: .ci/run

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: docker build --tag ibid .
