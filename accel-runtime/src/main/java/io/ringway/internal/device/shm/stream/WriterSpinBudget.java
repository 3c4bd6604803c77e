package io.ringway.internal.device.shm.stream;

import io.ringway.internal.waiting.Spinner;

/**
 * How long a writer may wait for a flowing reader before it turns to the backlog. Each byte sent
 * earns about what its share of a page fault would cost there, so waiting never loses by much.
 */
final class WriterSpinBudget {
  private static final long NANOS_EARNED_PER_BYTE = 1;
  private static final long MAX_NANOS = 100_000;

  /** Each look takes a cache line away from the reader, so looks are kept apart. */
  private static final int PAUSES_PER_LOOK = 16;

  private final long maxNanos;
  private long nanosLeft;
  private long bytesCredited;

  WriterSpinBudget(long spinNanos) {
    maxNanos = Math.min(MAX_NANOS, spinNanos);
  }

  /** Waits a moment and returns true, or returns false if the earned time has run out. */
  boolean pause(long bytesSent) {
    nanosLeft = Math.min(maxNanos, nanosLeft + (bytesSent - bytesCredited) * NANOS_EARNED_PER_BYTE);
    bytesCredited = bytesSent;
    if (nanosLeft <= 0 || !Spinner.canSpin()) {
      return false;
    }
    long start = System.nanoTime();
    for (int i = 0; i < PAUSES_PER_LOOK; i++) {
      Thread.onSpinWait();
    }
    nanosLeft = Math.max(-maxNanos, nanosLeft - Math.max(1, System.nanoTime() - start));
    return true;
  }
}
