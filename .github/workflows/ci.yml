name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12
      # The tests make network namespaces and load BPF programs. They also kill processes,
      # which would linger as zombies with no init to reap them.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          # The last becomes the default.
          java-version: |
            11
            21
            25
            17
      - name: Put the JDKs where .ci/run looks for them
        run: |
          mkdir -p /opt/java
          ln -s "$JAVA_HOME_11_X64" /opt/java/11
          ln -s "$JAVA_HOME_21_X64" /opt/java/21
          ln -s "$JAVA_HOME_25_X64" /opt/java/25
      - run: .ci/run
