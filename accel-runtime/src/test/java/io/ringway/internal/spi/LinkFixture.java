package io.ringway.internal.spi;

/**
 * What a device provides to run {@link LinkContract}: two connected links, <em>near</em> and
 * <em>far</em>, in a world that moves only when told to. One thread calls it. It should keep the
 * link's buffers small, since several cases fill them.
 */
public interface LinkFixture {
  /** The connection to which the near link is attached. */
  FakeConnection near();

  FakeConnection far();

  /** Lets everything in flight arrive, and runs the service thread's tasks, until none is left. */
  void settle();

  /** Advances the clock by one second, runs the device's tick at each living end, and settles. */
  void tick();

  /**
   * Ends the far process with no goodbye, lets the near end find out, and settles. The far link is
   * not called again.
   */
  void killFar();

  /** Frees everything, whether or not the links were closed and released. */
  void close();
}
