package io.ringway.internal.stats.writer;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The sizes of the messages that go one way through one socket, with one writer at a time. The
 * buckets are those of an HdrHistogram of one significant digit: sixteen to a power of two. Each
 * holds only the low 16 bits of its count, so that ten thousand sockets stay small, and carries
 * into the process's counts once in 65,536 messages.
 */
public final class SizeCounts {
  public static final int BUCKETS = 448;

  private static final int STEP_BITS = 4;
  private static final long CARRY = 1 << Character.SIZE;

  private final char[] low = new char[BUCKETS];
  private final AtomicLongArray process;
  private final Object carrying;

  /**
   * Whoever holds {@code carrying} sees each message in the process's counts or in the socket's.
   */
  SizeCounts(AtomicLongArray process, Object carrying) {
    this.process = process;
    this.carrying = carrying;
  }

  public static long smallestIn(int bucket) {
    int shift = Math.max(0, (bucket >> STEP_BITS) - 1);
    return (long) (bucket - (shift << STEP_BITS)) << shift;
  }

  void record(long bytes) {
    int size = (int) Math.min(bytes, Integer.MAX_VALUE);
    int shift = Math.max(0, Integer.SIZE - 1 - STEP_BITS - Integer.numberOfLeadingZeros(size));
    int bucket = (shift << STEP_BITS) + (size >>> shift);
    if (low[bucket] == Character.MAX_VALUE) {
      carry(bucket);
    } else {
      low[bucket]++;
    }
  }

  private void carry(int bucket) {
    synchronized (carrying) {
      low[bucket] = 0;
      process.addAndGet(bucket, CARRY);
    }
  }

  /** Adds what has not been carried yet. */
  void addTo(AtomicLongArray counts) {
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      if (low[bucket] != 0) {
        counts.addAndGet(bucket, low[bucket]);
      }
    }
  }
}
