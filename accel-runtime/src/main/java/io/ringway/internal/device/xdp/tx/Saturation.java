package io.ringway.internal.device.xdp.tx;

/**
 * Tells a flood from a burst. A sender that has done little but send for many milliseconds gains
 * more from sharing system calls than its last few datagrams lose by waiting for one.
 */
final class Saturation {
  private static final long FLOOD_NANOS = 10_000_000;
  private static final long MOST_NEEDED_NANOS = 10_000_000_000L;
  private static final int GROWTH_OF_DOUBT = 4;
  private static final long BACK_TO_BACK_NANOS = 1_000;

  /** Longer than an interrupt, so the sender itself has paused. */
  private static final long PAUSE_NANOS = 200_000;

  private long startNanos;
  private long endNanos;

  /** Time spent sending, less twice the time between sends. */
  private long creditNanos;

  private long neededNanos = FLOOD_NANOS;
  private boolean flooding;
  private long floodBeganNanos;

  Saturation(long nowNanos) {
    endNanos = nowNanos;
  }

  /** Returns whether the send that starts now is part of a flood. */
  boolean begin(long nowNanos) {
    long gap = nowNanos - endNanos;
    startNanos = nowNanos;
    if (gap > PAUSE_NANOS) {
      onPause();
      return false;
    }
    creditNanos = Math.max(0, creditNanos - 2 * gap);
    boolean inFlood = gap < BACK_TO_BACK_NANOS && creditNanos > neededNanos;
    if (inFlood && !flooding) {
      flooding = true;
      floodBeganNanos = nowNanos;
    }
    return inFlood;
  }

  void end(long nowNanos) {
    endNanos = nowNanos;
    // A send that lost its core to other work has not been that busy.
    long busy = Math.min(nowNanos - startNanos, PAUSE_NANOS);
    creditNanos = Math.min(creditNanos + busy, neededNanos + 2 * PAUSE_NANOS);
  }

  /**
   * A sender that stops as soon as its datagrams are held was probably waiting for an answer to
   * them, so it must be busy for longer next time.
   */
  private void onPause() {
    if (flooding) {
      boolean lasted = endNanos - floodBeganNanos > FLOOD_NANOS;
      neededNanos =
          lasted ? FLOOD_NANOS : Math.min(GROWTH_OF_DOUBT * neededNanos, MOST_NEEDED_NANOS);
    }
    flooding = false;
    creditNanos = 0;
  }
}
