package io.ringway.internal.udp;

import io.ringway.internal.waiting.KernelBudget;

/**
 * Decides when the kernel's queue gets its turn among a socket's sources. Used by the receiving
 * thread, apart from {@link #owe}.
 */
final class KernelTurns {
  private static final long SOURCES_BUSY_FOR_NANOS = 1_000_000;
  private static final int DATAGRAMS_PER_CLOCK_READ = 32;

  private long sourcesBusyUntilNanos = System.nanoTime();
  private final KernelBudget budget = new KernelBudget(false, sourcesBusyUntilNanos);
  private int datagramsUntilTurn;
  private boolean sourcesDelivered;

  KernelTurns() {
    budget.owe();
  }

  /** The kernel is known to hold something. Any thread may call it. */
  void owe() {
    budget.owe();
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
    return budget.isOwed() || budget.hasIntervalPassed(System.nanoTime());
  }

  /** Before a receive returns nothing. Only sources that are busy excuse it from a look. */
  boolean isDueBeforeGivingUp() {
    long now = System.nanoTime();
    if (sourcesDelivered) {
      sourcesDelivered = false;
      sourcesBusyUntilNanos = now + SOURCES_BUSY_FOR_NANOS;
    }
    return budget.isOwed() || budget.hasIntervalPassed(now) || now - sourcesBusyUntilNanos >= 0;
  }

  void beforeLook() {
    budget.beforeLook();
  }

  /** A kernel that had a datagram gets its next turn after each source has had one. */
  void afterLook(boolean found, int sources) {
    budget.afterLook(found, System.nanoTime());
    if (found) {
      datagramsUntilTurn = sources;
    }
  }
}
