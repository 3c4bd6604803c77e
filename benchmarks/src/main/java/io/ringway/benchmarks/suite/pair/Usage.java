package io.ringway.benchmarks.suite.pair;

/**
 * What a process used between two readings of /proc.
 *
 * @param sharedBytes its resident shared memory at the second reading
 */
public record Usage(
    long bytesWritten, long writeCalls, long readCalls, long cpuNanos, long sharedBytes) {
  private static final int WAKE_UP_BYTES = 8;

  /** Bytes written, not counting the eight that waking a thread through an eventfd takes. */
  long payloadWritten() {
    return Math.max(0, bytesWritten - WAKE_UP_BYTES * writeCalls);
  }

  /** The share of a write of this size that {@link #payloadWritten} counts. */
  static double countedShare(int size) {
    return (size - WAKE_UP_BYTES) / (double) size;
  }

  /** Leaves out what no such messages could add up to. */
  Usage withWritesOfAtMost(int size) {
    return new Usage(
        Math.min(bytesWritten, size * writeCalls), writeCalls, readCalls, cpuNanos, sharedBytes);
  }

  Usage then(Usage later) {
    return new Usage(
        bytesWritten + later.bytesWritten,
        writeCalls + later.writeCalls,
        readCalls + later.readCalls,
        cpuNanos + later.cpuNanos,
        Math.max(sharedBytes, later.sharedBytes));
  }
}
