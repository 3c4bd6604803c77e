package io.ringway.internal.tcp;

/** When a client's SYN left: between the start and the end of its call of {@code connect}. */
public final class ConnectTimer {
  /** Linux sends a SYN again after a second, as when a full backlog has dropped the first. */
  private static final long RESEND_NANOS = 900_000_000;

  private long beganNanos;
  private long endedNanos;
  private boolean begun;
  private boolean ended;

  /** Only the first call counts, since a second connect sends nothing. */
  public synchronized void begin() {
    if (!begun) {
      begun = true;
      beganNanos = System.nanoTime();
    }
  }

  public synchronized void end() {
    if (begun && !ended) {
      ended = true;
      endedNanos = System.nanoTime();
    }
  }

  /** The server has kept whichever SYN it answered. */
  synchronized void onEstablished() {
    long now = System.nanoTime();
    if (now - beganNanos > RESEND_NANOS) {
      endedNanos = now;
    }
  }

  synchronized boolean isKnown() {
    return ended;
  }

  synchronized long beganNanos() {
    return beganNanos;
  }

  synchronized long endedNanos() {
    return endedNanos;
  }
}
