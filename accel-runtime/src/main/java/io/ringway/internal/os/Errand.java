package io.ringway.internal.os;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Work that the calling thread needs done, but must not do itself. */
public final class Errand {
  static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  private Errand() {}

  /** Starts the thread and waits for its end. An interrupt is kept, and does not end the wait. */
  public static void run(Thread thread, Duration patience) {
    thread.start();
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = patience.toNanos();
        left > 0 && thread.isAlive();
        left = patience.toNanos() - (System.nanoTime() - start)) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
