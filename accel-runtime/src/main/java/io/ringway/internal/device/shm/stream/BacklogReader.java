package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Ordered;
import java.nio.ByteBuffer;

/** The reader's end of the backlog. Every packet in the ring is older than its bytes. */
final class BacklogReader {
  private final ByteBuffer memory;
  private final ByteBuffer extents;
  private final int header;
  private final int start;
  private final int capacity;

  private volatile long head;

  BacklogReader(Lane lane) {
    memory = lane.pages();
    extents = lane.place().extents().buffer();
    header = lane.start();
    start = lane.backlogOffset();
    capacity = lane.shape().backlogBytes();
  }

  /** The bytes that wait. Any thread may ask. */
  long size() {
    long seenHead = head;
    return Ordered.getLongAcquire(memory, header + Lane.BACKLOG_TAIL) - seenHead;
  }

  /** Copies some of the {@code size} bytes that were seen to wait, and returns how many. */
  int read(long size, ByteBuffer target, int targetOffset, int room) throws CorruptRingException {
    if (size < 0 || size > capacity) {
      throw new CorruptRingException("backlog size", size);
    }
    long base = Ordered.getLongAcquire(memory, header + Lane.BACKLOG_BASE);
    long from = head;
    if (base < 0 || base > from) {
      throw new CorruptRingException("backlog base", base);
    }
    int at = (int) (from - base) & (capacity - 1);
    int length = Math.min((int) size, Math.min(room, capacity - at));
    target.put(targetOffset, extents, start + at, length);
    head = from + length;
    Ordered.putLongRelease(memory, header + Lane.BACKLOG_HEAD, from + length);
    return length;
  }
}
