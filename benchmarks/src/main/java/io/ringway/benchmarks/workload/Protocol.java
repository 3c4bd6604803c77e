package io.ringway.benchmarks.workload;

/** The kind of socket. */
public enum Protocol {
  TCP,
  UNIX,
  UDP
}
