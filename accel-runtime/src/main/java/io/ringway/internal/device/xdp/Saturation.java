package io.ringway.internal.device.xdp;

/**
 * Tells a flood from a burst. A sender that has done little but send for many milliseconds gains
 * more from sharing system calls than its last few datagrams lose by waiting for one.
 */
final class Saturation {
  private static final long FLOOD_NANOS = 10_000_000;
  private static final long BACK_TO_BACK_NANOS = 1_000;

  /** Longer than an interrupt, so the sender itself has paused. */
  private static final long PAUSE_NANOS = 200_000;

  private long startNanos;
  private long endNanos;

  /** Time spent sending, less twice the time between sends. */
  private long creditNanos;

  Saturation(long nowNanos) {
    endNanos = nowNanos;
  }

  /** Returns whether the send that starts now is part of a flood. */
  boolean begin(long nowNanos) {
    long gap = nowNanos - endNanos;
    startNanos = nowNanos;
    creditNanos = gap > PAUSE_NANOS ? 0 : Math.max(0, creditNanos - 2 * gap);
    return gap < BACK_TO_BACK_NANOS && creditNanos > FLOOD_NANOS;
  }

  void end(long nowNanos) {
    endNanos = nowNanos;
    // A send that lost its core to other work has not been that busy.
    long busy = Math.min(nowNanos - startNanos, PAUSE_NANOS);
    creditNanos = Math.min(creditNanos + busy, FLOOD_NANOS + 2 * PAUSE_NANOS);
  }
}
