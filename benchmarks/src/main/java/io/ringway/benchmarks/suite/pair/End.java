package io.ringway.benchmarks.suite.pair;

/** One of the two processes of a pair. */
enum End {
  SERVER,
  CLIENT
}
