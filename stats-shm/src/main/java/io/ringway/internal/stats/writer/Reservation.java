package io.ringway.internal.stats.writer;

import org.jspecify.annotations.Nullable;

/**
 * Keeps pages behind the slots that a table will hand out next. Getting them is a write to the
 * file, so an {@link Errand} does it ahead of need. One thread at a time may call {@link #covers}.
 */
final class Reservation implements Runnable {
  /** The first reservation, and the unit of later ones, so that a full disk's last pages serve. */
  private static final int SLOTS_PER_WRITE = 32;

  private static final int MAX_SLOTS_AHEAD = 1024;
  private static final long RETRY_NANOS = 1_000_000_000;

  private final Segment segment;
  private final int offset;
  private final int slotBytes;
  private final int capacity;
  private @Nullable Errand errand;

  // Written by the errand, of which one runs at a time.
  private volatile int reserved;
  private volatile long notBeforeNanos = System.nanoTime();

  /** Makes the first reservation on the calling thread, which is the one that made the file. */
  Reservation(Segment segment, int offset, int slotBytes, int capacity) {
    this.segment = segment;
    this.offset = offset;
    this.slotBytes = slotBytes;
    this.capacity = capacity;
    reserveUpTo(segment.isSparse() ? Math.min(SLOTS_PER_WRITE, capacity) : capacity);
  }

  /** Whether the next slot is safe to touch. It waits only if a burst has overtaken the errand. */
  boolean covers(int index) {
    while (true) {
      Errand running = errand == null || errand.isDone() ? null : errand;
      if (running == null && isRunningLow(index) && System.nanoTime() - notBeforeNanos >= 0) {
        running = Errand.start(segment.fileThreads, this);
        errand = running;
      }
      if (index < reserved) {
        return true;
      }
      if (running == null || !running.await()) {
        return false;
      }
    }
  }

  private boolean isRunningLow(int index) {
    return reserved < capacity && reserved - index <= step() / 2;
  }

  private int step() {
    return Math.max(SLOTS_PER_WRITE, Math.min(reserved, MAX_SLOTS_AHEAD));
  }

  @Override
  public void run() {
    reserveUpTo(Math.min(reserved + step(), capacity));
  }

  private void reserveUpTo(int target) {
    for (int from = reserved; from < target; from = reserved) {
      int slots = Math.min(SLOTS_PER_WRITE, target - from);
      if (!segment.reserve(offset + from * slotBytes, slots * slotBytes)) {
        notBeforeNanos = System.nanoTime() + RETRY_NANOS;
        return;
      }
      reserved = from + slots;
    }
  }
}
