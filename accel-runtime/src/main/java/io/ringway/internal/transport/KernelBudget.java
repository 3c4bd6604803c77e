package io.ringway.internal.transport;

/**
 * Decides when a socket with sources looks at its kernel queue, which takes a system call. Used by
 * the receiving thread, apart from {@link #owe}.
 */
final class KernelBudget {
  private static final long QUIET_INTERVAL_NANOS = 100_000;
  private static final long ACTIVE_INTERVAL_NANOS = 4_000;
  private static final long ACTIVE_FOR_NANOS = 10_000_000;
  private static final long SOURCES_BUSY_FOR_NANOS = 1_000_000;
  private static final int DATAGRAMS_PER_CLOCK_READ = 32;

  private volatile boolean owed = true;
  private int datagramsUntilTurn;
  private boolean sourcesDelivered;
  private long nextLookNanos = System.nanoTime();
  private long kernelActiveUntilNanos = nextLookNanos;
  private long sourcesBusyUntilNanos = nextLookNanos;

  /** The kernel is known to hold something. Any thread may call it. */
  void owe() {
    owed = true;
  }

  void onSourceDelivered() {
    datagramsUntilTurn--;
    sourcesDelivered = true;
  }

  /** Whether the kernel comes ahead of the sources this time. */
  boolean isKernelsTurn() {
    if (datagramsUntilTurn > 0) {
      return false;
    }
    datagramsUntilTurn = DATAGRAMS_PER_CLOCK_READ;
    return isDue();
  }

  boolean isDue() {
    return owed || System.nanoTime() - nextLookNanos >= 0;
  }

  /** Before a receive returns nothing. Only sources that are busy excuse it from a look. */
  boolean isDueBeforeGivingUp() {
    long now = System.nanoTime();
    if (sourcesDelivered) {
      sourcesDelivered = false;
      sourcesBusyUntilNanos = now + SOURCES_BUSY_FOR_NANOS;
    }
    return owed || now - nextLookNanos >= 0 || now - sourcesBusyUntilNanos >= 0;
  }

  void beforeLook() {
    if (owed) {
      owed = false;
    }
  }

  /** A kernel that had a datagram gets its next turn after each source has had one. */
  void afterLook(boolean found, int sources) {
    long now = System.nanoTime();
    if (found) {
      owed = true;
      datagramsUntilTurn = sources;
      kernelActiveUntilNanos = now + ACTIVE_FOR_NANOS;
    }
    boolean active = now - kernelActiveUntilNanos < 0;
    nextLookNanos = now + (active ? ACTIVE_INTERVAL_NANOS : QUIET_INTERVAL_NANOS);
  }
}
