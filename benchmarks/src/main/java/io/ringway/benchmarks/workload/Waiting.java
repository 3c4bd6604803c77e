package io.ringway.benchmarks.workload;

/** How an end waits for its socket. */
public enum Waiting {
  SELECTOR,
  BLOCKING,
  SPIN
}
