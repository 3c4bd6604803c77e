package io.ringway.internal.waiting;

/**
 * Decides whether spinning threads may yield. Where other work keeps the cores busy, a yield loses
 * a whole time slice, which a sleeper would have preempted. Once such losses outweigh what spins
 * have saved, nobody yields for a while.
 *
 * <p>Any thread may call any method. A race loses an update, which only shifts the next rest.
 */
@SuppressWarnings("NonAtomicVolatileUpdate")
final class Crowding {
  /** A shorter yield ran the peer, or nothing. */
  static final long LOST_SLICE_NANOS = 500_000;

  /** About what a spin that succeeds saves on a sleep. */
  private static final long SAVED_NANOS = 30_000;

  /** A compiler at work costs a few slices, and is soon done if it is given them. */
  private static final long MAX_DEBT_NANOS = 50_000_000;

  private static final long RELAPSE_NANOS = 100_000_000;
  private static final long MAX_REST_NANOS = 500_000_000;

  private volatile long debtNanos;
  private volatile long restNanos;
  private volatile long restUntilNanos;

  boolean allowsYield(long nowNanos) {
    return restNanos == 0 || nowNanos - restUntilNanos >= 0;
  }

  /** It stores nothing while there is no debt, so that busy threads only read the cache line. */
  void onSpinSucceeded() {
    if (debtNanos > 0) {
      debtNanos -= SAVED_NANOS;
    }
  }

  void onSliceLost(long lostNanos, long nowNanos) {
    debtNanos += lostNanos;
    if (debtNanos > MAX_DEBT_NANOS && allowsYield(nowNanos)) {
      boolean relapse = restNanos != 0 && nowNanos - restUntilNanos < RELAPSE_NANOS;
      long rest = relapse ? Math.min(MAX_REST_NANOS, 2 * restNanos) : MAX_DEBT_NANOS;
      restUntilNanos = nowNanos + rest;
      restNanos = rest;
    }
    if (!allowsYield(nowNanos)) {
      debtNanos = MAX_DEBT_NANOS / 2; // So that the next rest comes sooner, if it is needed.
    }
  }
}
