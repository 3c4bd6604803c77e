package io.ringway.internal.waiting;

import java.io.IOException;

/** What a thread waits for, as a {@link Spinner} needs to know it. */
public interface Wait {
  /** In place of a timeout. */
  long FOREVER = Long.MAX_VALUE;

  /** How a wait ended. */
  enum Outcome {
    SPUN,
    SLEPT,
    TIMED_OUT
  }

  /** Looks once, without blocking, and returns whether the wait is over. */
  boolean poll() throws IOException;

  /** Arms, looks once more, and sleeps for at most this long. It may return early. */
  void sleep(long nanos) throws IOException;

  /** For the JDK's selectors, which count whole milliseconds and take 0 for no limit. */
  static long selectorMillis(long nanos) {
    return nanos == FOREVER ? 0 : (nanos - 1) / 1_000_000 + 1;
  }
}
