package io.ringway.internal.waiting;

import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.waiting.Wait.Outcome;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the waits of one reader, writer or selector: spin, then sleep, both within one timeout. Each
 * failed spin doubles the number of waits that go straight to sleep, so a spin that does not pay
 * costs little.
 */
public final class Spinner {
  /** Most spins end within these polls, having read no clock and touched no shared counter. */
  private static final int FREE_POLLS = 128;

  private static final int POLLS_PER_CLOCK_READ = 16;
  private static final int MAX_SKIPS = 512;

  /**
   * Linux often wakes a thread on its waker's core. Yielding lets that peer run, and with both
   * runnable the scheduler soon parts them. Two that take turns to sleep stay together.
   */
  private static final long YIELD_AFTER_NANOS = 2_000;

  /** A yield this long gave a time slice to other work, which a sleeper would have preempted. */
  private static final long CROWDED_NANOS = 500_000;

  private static final long RELAPSE_NANOS = 30_000_000;
  private static final long MAX_REST_NANOS = 500_000_000;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final AtomicInteger SPINNING = new AtomicInteger();

  private final long maxNanos;
  private final Clock clock;
  private int penalty;
  private int skipsLeft;
  private long restNanos;
  private boolean resting;

  /** The end of the last loss, or of the rest that followed it. */
  private long restUntilNanos;

  public Spinner(long maxNanos, Clock clock) {
    this.maxNanos = maxNanos;
    this.clock = clock;
  }

  /** Whether waiting on this thread could let the other side make progress at all. */
  public static boolean canSpin() {
    return CORES > 1 && !VirtualThreads.isCurrentVirtual();
  }

  /** Returns once the wait is over or the time has passed. The caller has just looked. */
  public Outcome await(Wait wait, boolean maySpin, long timeoutNanos) throws IOException {
    long start = timeoutNanos == Wait.FOREVER ? 0 : clock.nanos();
    return maySpin && spinUntil(wait, timeoutNanos)
        ? Outcome.SPUN
        : sleepUntil(wait, start, timeoutNanos);
  }

  private Outcome sleepUntil(Wait wait, long start, long timeoutNanos) throws IOException {
    do {
      long left =
          timeoutNanos == Wait.FOREVER ? Wait.FOREVER : timeoutNanos - (clock.nanos() - start);
      if (left <= 0) {
        return Outcome.TIMED_OUT;
      }
      wait.sleep(left);
    } while (!wait.poll());
    return Outcome.SLEPT;
  }

  private boolean spinUntil(Wait wait, long limitNanos) throws IOException {
    if (maxNanos == 0 || !canSpin()) {
      return false;
    }
    if (resting) {
      resting = clock.nanos() - restUntilNanos < 0;
      return false;
    }
    if (skipsLeft > 0) {
      skipsLeft--;
      return false;
    }
    if (pollEagerly(wait) || spinOnClock(wait, Math.min(maxNanos, limitNanos))) {
      penalty >>= 1;
      return true;
    }
    skipsLeft = penalty;
    penalty = Math.min(MAX_SKIPS, 2 * penalty + 1);
    return false;
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private boolean spinOnClock(Wait wait, long nanos) throws IOException {
    try {
      if (SPINNING.incrementAndGet() > CORES) {
        return false;
      }
      long start = clock.nanos();
      for (long now = start; now - start < nanos && !resting; ) {
        if (now - start >= YIELD_AFTER_NANOS) {
          Thread.yield();
        }
        boolean done = poll(wait);
        if (done && now - start < YIELD_AFTER_NANOS) {
          return true;
        }
        long before = now;
        now = clock.nanos();
        restIfCrowded(now - before, now);
        if (done) {
          return true;
        }
      }
      return false;
    } finally {
      SPINNING.decrementAndGet();
    }
  }

  private void restIfCrowded(long lostNanos, long now) {
    if (lostNanos > CROWDED_NANOS) {
      // One loss may be the compiler or the hypervisor. Each that follows closely earns more rest.
      resting = now - lostNanos - restUntilNanos < RELAPSE_NANOS;
      restNanos = resting ? Math.min(MAX_REST_NANOS, 2 * restNanos + lostNanos) : 0;
      restUntilNanos = now + restNanos;
    }
  }

  /** With no pause between polls, since one takes as long as a cache line does to arrive. */
  private static boolean pollEagerly(Wait wait) throws IOException {
    for (int i = 0; i < FREE_POLLS; i++) {
      if (wait.poll()) {
        return true;
      }
    }
    return false;
  }

  private static boolean poll(Wait wait) throws IOException {
    for (int i = 0; i < POLLS_PER_CLOCK_READ; i++) {
      if (wait.poll()) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }
}
