package io.ringway.internal.waiting;

/**
 * How one selector asks one link or datagram source to ring its {@link Doorbell}. Used by the
 * selecting thread alone.
 */
public interface Arm {
  /** Asks for one call of {@code onReady} when one of the ops is ready. Look again after it. */
  void armFor(int ops);

  void close();
}
