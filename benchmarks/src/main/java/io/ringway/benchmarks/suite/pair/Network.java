package io.ringway.benchmarks.suite.pair;

/** What lies between the two ends of a pair. */
public enum Network {
  LOOPBACK,
  /** Each end has a network namespace on a {@link Bridge}, and no rendezvous folder. */
  BRIDGE,
  /** As two containers that mount one folder. */
  BRIDGE_AND_SHARED_FOLDER,
  /** As containers on two hosts, where each has a folder and the other is never in it. */
  BRIDGE_AND_SEPARATE_FOLDERS
}
