package io.ringway.internal.service;

import io.ringway.internal.config.Setting;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.Stats;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the ring memory that this process may touch. A page fault in shared memory cannot fail
 * gently, so bytes are reserved here first. Any thread may call it.
 *
 * <p>Finding the default limit would double the time to the first link. So the budget starts with
 * the least that the limit can be, and a short-lived thread finds the rest a little later, or as
 * soon as half of that is in use.
 */
public final class MemoryBudget {
  private static final long SEARCH_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Stats stats;
  private final @Nullable Callable<Long> finder;
  private @Nullable Slot counters;

  // Written under the monitor, and read without it by hasRoomFor.
  private volatile long limit;
  private volatile long used;

  /** The thread that is about to raise the limit, until its first attempt is over. */
  private volatile @Nullable Thread searcher;

  /** A limit of 0 is the {@link DefaultLimit}. */
  public MemoryBudget(long limit, Stats stats) {
    this(
        limit == 0 ? DefaultLimit.atLeast(Runtime.getRuntime().maxMemory()) : limit,
        limit == 0 ? new DefaultLimit() : null,
        stats);
  }

  MemoryBudget(long firstLimit, @Nullable Callable<Long> finder, Stats stats) {
    this.limit = firstLimit;
    this.finder = finder;
    this.stats = stats;
  }

  /** After this, no call touches a file on its caller's thread. */
  public synchronized void prepare() {
    counters();
  }

  /** A hint that takes no lock, reserves nothing and counts no failure. */
  public boolean hasRoomFor(long bytes) {
    return searcher != null || bytes <= limit - used;
  }

  /**
   * A refusal counts as buffer exhaustion. If the answer depends on a default limit that is still
   * being found, this waits for it.
   */
  public synchronized boolean tryReserve(long bytes) {
    Slot pool = counters();
    if (searcher != null && bytes > limit / 2 - used) {
      LockSupport.unpark(searcher);
      awaitLimit(bytes);
    }
    if (bytes > limit - used) {
      pool.add(Counter.POOL_FAILED_REQUESTS, 1);
      return false;
    }
    long inUse = used + bytes;
    used = inUse;
    pool.set(Counter.POOL_IN_USE, inUse);
    pool.set(Counter.POOL_HIGH_MARK, Math.max(inUse, pool.get(Counter.POOL_HIGH_MARK)));
    return true;
  }

  public synchronized void release(long bytes) {
    long inUse = used - bytes;
    used = inUse;
    counters().set(Counter.POOL_IN_USE, inUse);
  }

  /** Waits for a default limit that is still being found, so that the counters show it. */
  public synchronized void settle() {
    LockSupport.unpark(searcher);
    awaitLimit(Long.MAX_VALUE);
  }

  /** An interrupt is kept, and does not end the wait. */
  private void awaitLimit(long bytes) {
    long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
    boolean interrupted = false;
    while (searcher != null && bytes > limit - used && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Slot counters() {
    Slot pool = counters;
    if (pool == null) {
      pool = stats.openPool("ring memory", Setting.MEMORY_LIMIT.key());
      pool.set(Counter.POOL_SIZE, limit);
      counters = pool;
      if (finder != null) {
        startSearch(new Search(finder));
      }
    }
    return pool;
  }

  private void startSearch(Search search) {
    try {
      Thread thread = OwnThreads.create("ringway-limit", search);
      thread.start();
      searcher = thread;
    } catch (OutOfMemoryError | SecurityException noThread) {
      boolean unused = search.attempt();
    }
  }

  private synchronized void endAttempt(long found) {
    limit = Math.max(limit, found);
    searcher = null;
    notifyAll();
    counters().set(Counter.POOL_SIZE, limit);
  }

  private final class Search implements Runnable {
    private final Callable<Long> finder;

    Search(Callable<Long> finder) {
      this.finder = finder;
    }

    @Override
    public void run() {
      do {
        // A program that interrupts every thread must not turn the rest into a spin.
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(SEARCH_DELAY_NANOS);
      } while (!attempt());
    }

    boolean attempt() {
      long found = 0;
      try {
        found = finder.call();
      } catch (Exception | OutOfMemoryError shortOfDescriptorsOrHeap) {
        // The first limit holds meanwhile.
      }
      endAttempt(found);
      return found != 0;
    }
  }
}
