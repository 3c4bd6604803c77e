package io.ringway.internal.tcp;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** How the first write of an eager connection waits for its ring. */
final class EagerWait {
  private static final long PATIENCE_SECONDS = 2;
  private static final long LONGEST_LOOK_MILLIS = 32;

  private final CountDownLatch over = new CountDownLatch(1);

  /** Runs {@code look} at growing intervals, which may find that the wait is in vain. */
  void await(Runnable look) {
    look.run();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    try {
      for (long millis = 2;
          !over.await(millis, TimeUnit.MILLISECONDS) && System.nanoTime() - deadline < 0;
          millis = Math.min(2 * millis, LONGEST_LOOK_MILLIS)) {
        look.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void end() {
    over.countDown();
  }
}
