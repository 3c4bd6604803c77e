package io.ringway.internal.waiting;

import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.waiting.Wait.Outcome;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs the waits of one reader, writer or selector: spin, then sleep, both within one timeout. It
 * learns from each wait where the peer runs.
 *
 * <ul>
 *   <li>On another core: the answer comes while this thread polls.
 *   <li>On this core: the answer comes during a yield, so the next wait yields at once.
 *   <li>Behind other work: yields lose time slices, and {@link Crowding} stops them for a while.
 *   <li>Nowhere: the spin fails, and each failure doubles the waits that go straight to sleep.
 * </ul>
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

  /** A yield that finds nothing else to run is over sooner. */
  private static final long HANDED_OVER_NANOS = 1_500;

  /** One for the process, or each new connection would have to lose its own slices. */
  private static final Crowding CROWDING = new Crowding();

  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final AtomicInteger SPINNING = new AtomicInteger();

  private final long maxNanos;
  private final Clock clock;

  private int penalty;
  private int skipsLeft;
  private boolean peerSharesCore;

  // Of the spin in progress, once its free polls are over.
  private long startNanos;

  public Spinner(long maxNanos, Clock clock) {
    this.maxNanos = maxNanos;
    this.clock = clock;
  }

  /** Whether waiting on this thread could let the other side make progress at all. */
  public static boolean canSpin() {
    return hasSeveralProcessors() && !VirtualThreads.isCurrentVirtual();
  }

  /** With one processor, a spin only takes time from the thread that it waits for. */
  public static boolean hasSeveralProcessors() {
    return CORES > 1;
  }

  /** Returns once the wait is over or the time has passed. The caller has just looked. */
  public Outcome await(Wait wait, boolean maySpin, long timeoutNanos) throws IOException {
    long start = timeoutNanos == Wait.FOREVER ? 0 : clock.nanos();
    return maySpin && spinUntil(wait, timeoutNanos)
        ? Outcome.SPUN
        : sleepUntil(wait, start, timeoutNanos);
  }

  /** Only the spin. Returns whether the wait is over. */
  public boolean spinFor(Wait wait) throws IOException {
    return spinUntil(wait, Wait.FOREVER);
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
    if (skipsLeft > 0) {
      skipsLeft--;
      return false;
    }
    if (spin(wait, Math.min(maxNanos, limitNanos))) {
      penalty >>= 1;
      CROWDING.onSpinSucceeded();
      return true;
    }
    skipsLeft = penalty;
    penalty = Math.min(MAX_SKIPS, 2 * penalty + 1);
    return false;
  }

  /** It polls in one place only, since the compiler copies all of a poll into each. */
  private boolean spin(Wait wait, long nanos) throws IOException {
    int clocked = peerSharesCore ? 0 : -FREE_POLLS;
    try {
      // At first with no pause between polls, since one takes as long as a cache line to arrive.
      while (!wait.poll()) {
        if (++clocked > 0 && !pause(clocked, nanos)) {
          return false;
        }
      }
      return true;
    } finally {
      if (clocked > 0) {
        SPINNING.decrementAndGet();
      }
    }
  }

  /** Comes between two polls. Returns false once the spin should end. */
  private boolean pause(int poll, long nanos) {
    if (poll == 1) {
      if (SPINNING.incrementAndGet() > CORES) {
        return false;
      }
      startNanos = clock.nanos();
    } else if (poll % POLLS_PER_CLOCK_READ != 0) {
      peerSharesCore = false;
      Thread.onSpinWait();
      return true;
    }
    long now = clock.nanos();
    if (now - startNanos >= nanos) {
      return false;
    }
    boolean due = peerSharesCore || now - startNanos >= YIELD_AFTER_NANOS;
    peerSharesCore = due && CROWDING.allowsYield(now) && handOver(now);
    return true;
  }

  /** Yields, and returns whether another thread ran for a moment. */
  @SuppressWarnings("ThreadPriorityCheck")
  private boolean handOver(long before) {
    Thread.yield();
    long now = clock.nanos();
    long lostNanos = now - before;
    if (lostNanos <= Crowding.LOST_SLICE_NANOS) {
      return lostNanos >= HANDED_OVER_NANOS;
    }
    CROWDING.onSliceLost(lostNanos, now);
    return false;
  }
}
