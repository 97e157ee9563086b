name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  selftest:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-26, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    # An Intel runner does not always have a GPU. The others have a paravirtual one.
    continue-on-error: ${{ endsWith(matrix.runner, '-intel') }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - name: Selftest
        run: bin/metal-java selftest --output selftest-report.txt
        timeout-minutes: 60
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: selftest-${{ matrix.runner }}
          path: selftest-report.txt
      - name: Tests
        if: ${{ !cancelled() }}
        run: mvn --batch-mode --fail-at-end verify
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: reports-${{ matrix.runner }}
          path: |
            **/target/surefire-reports
            **/hs_err_pid*.log
