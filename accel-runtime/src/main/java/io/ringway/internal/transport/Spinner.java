package io.ringway.internal.transport;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Decides whether one waiter spins before it sleeps, and does the spinning. Each failed spin
 * doubles the number of waits that go straight to sleep, so a spin that does not pay costs little.
 */
public final class Spinner {
  /** Most spins end within these polls, having read no clock and touched no shared counter. */
  private static final int FREE_POLLS = 64;

  private static final int POLLS_PER_CLOCK_READ = 16;
  private static final int MAX_SKIPS = 512;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final AtomicInteger SPINNING = new AtomicInteger();

  private final long maxNanos;
  private int penalty;
  private int skipsLeft;

  Spinner(long maxNanos) {
    this.maxNanos = maxNanos;
  }

  /** Whether waiting on this thread could let the other side make progress at all. */
  public static boolean canSpin() {
    return CORES > 1 && !Threads.isCurrentVirtual();
  }

  /** Returns whether the condition came true. Gives up by {@code limitNanos} at the latest. */
  public boolean spinUntil(BooleanSupplier condition, long limitNanos) {
    if (maxNanos == 0 || !canSpin()) {
      return false;
    }
    if (skipsLeft > 0) {
      skipsLeft--;
      return false;
    }
    if (poll(condition, FREE_POLLS) || spinOnClock(condition, Math.min(maxNanos, limitNanos))) {
      penalty >>= 1;
      return true;
    }
    skipsLeft = penalty;
    penalty = Math.min(MAX_SKIPS, 2 * penalty + 1);
    return false;
  }

  private static boolean spinOnClock(BooleanSupplier condition, long nanos) {
    try {
      if (SPINNING.incrementAndGet() > CORES) {
        return false;
      }
      long start = System.nanoTime();
      do {
        if (poll(condition, POLLS_PER_CLOCK_READ)) {
          return true;
        }
      } while (System.nanoTime() - start < nanos);
      return false;
    } finally {
      SPINNING.decrementAndGet();
    }
  }

  private static boolean poll(BooleanSupplier condition, int times) {
    for (int i = 0; i < times; i++) {
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }
}
