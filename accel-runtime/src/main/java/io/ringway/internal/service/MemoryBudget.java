package io.ringway.internal.service;

import com.sun.management.OperatingSystemMXBean;
import io.ringway.internal.config.Setting;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.Stats;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the ring memory that this process may touch. A page fault in shared memory cannot fail
 * gently, so bytes are reserved here first. Any thread may call it.
 */
public final class MemoryBudget {
  private final Stats stats;
  private long limit;
  private long used;
  private @Nullable Slot counters;

  /** A limit of 0 is {@link #defaultLimit}. */
  public MemoryBudget(long limit, Stats stats) {
    this.limit = limit;
    this.stats = stats;
  }

  /** Finds the limit now, which opens files, so that no later call needs a descriptor. */
  public synchronized void prepare() {
    counters();
  }

  /** A refusal counts as buffer exhaustion. */
  public synchronized boolean tryReserve(long bytes) {
    Slot pool = counters();
    if (bytes > limit - used) {
      pool.add(Counter.POOL_FAILED_REQUESTS, 1);
      return false;
    }
    used += bytes;
    pool.set(Counter.POOL_IN_USE, used);
    pool.set(Counter.POOL_HIGH_MARK, Math.max(used, pool.get(Counter.POOL_HIGH_MARK)));
    return true;
  }

  public synchronized void release(long bytes) {
    used -= bytes;
    counters().set(Counter.POOL_IN_USE, used);
  }

  /** Opened on first use, because asking for the machine's memory is slow. */
  private Slot counters() {
    if (counters == null) {
      if (limit == 0) {
        limit = defaultLimit(totalMemory(), Runtime.getRuntime().maxMemory());
      }
      counters = stats.openPool("ring memory", Setting.MEMORY_LIMIT.key());
      counters.set(Counter.POOL_SIZE, limit);
    }
    return counters;
  }

  /**
   * A third of what the heap leaves, since the JVM needs memory beside it too. A heap that is
   * allowed everything is seldom full, so a little is always granted.
   */
  static long defaultLimit(long totalBytes, long heapBytes) {
    return Math.max(totalBytes / 64, Math.min(totalBytes / 4, (totalBytes - heapBytes) / 3));
  }

  private static long totalMemory() {
    if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
      // A trimmed runtime cannot say; the default heap is a quarter of the same figure.
      return Runtime.getRuntime().maxMemory() * 4;
    }
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getTotalMemorySize();
  }
}
