package io.ringway.conformance.harness;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a condition, with a bound that a loaded machine does not reach. */
public final class Await {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private Await() {}

  public static void until(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("waited " + PATIENCE.toSeconds() + " s in vain until " + what);
      }
      Thread.sleep(1);
    }
  }
}
