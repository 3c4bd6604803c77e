package io.ringway.internal.transport;

/**
 * How one selector asks one link or datagram source to ring its {@link Doorbell}. Used by the
 * selecting thread alone.
 */
public interface Alarm {
  /** Asks for one call of {@code onReady} when one of the ops is ready. Look again after it. */
  void armFor(int ops);

  void close();
}
