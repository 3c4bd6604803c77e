package io.ringway.internal.ring;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/**
 * The reader's end of an RQ. Used buffers gather in the pool and are reposted in batches, so that
 * the writer seldom has to fetch the posted count.
 */
final class ReceiveQueue {
  private static final int MAX_BATCH = 16;

  private final ByteBuffer memory;
  private final Slot counters;
  private final BufferPool pool;
  private final int postedOffset;
  private final int rqOffset;
  private final int buffersOffset;
  private final int bufferBytes;
  private final int batch;

  /** A private copy of the RQ, because the writer could change the shared one. */
  private final int[] entries;

  private long posted;
  private long position;
  private int currentOffset;

  ReceiveQueue(ByteBuffer memory, RingLayout layout, Slot counters) {
    int depth = layout.geometry().rqDepth();
    this.memory = memory;
    this.counters = counters;
    pool = new BufferPool(depth);
    postedOffset = layout.postedOffset();
    rqOffset = layout.rqOffset();
    buffersOffset = layout.buffersOffset();
    bufferBytes = layout.geometry().bufferBytes();
    batch = Math.min(MAX_BATCH, depth / 4);
    entries = new int[depth];
    repost();
    currentOffset = offsetAt(0);
    counters.set(Counter.RING_BUFFERS, depth);
    counters.set(Counter.RING_BUFFERS_POSTED, depth);
  }

  /** The position in the RQ of the buffer that the next completion refers to. */
  long position() {
    return position;
  }

  int currentOffset() {
    return currentOffset;
  }

  /** The shared entry that posted the current buffer. */
  WorkRequest currentRequest() {
    ByteBuffer shared = memory.slice(rqOffset, entries.length * Integer.BYTES);
    return new WorkRequest("rq", shared, Integer.BYTES, position, 1);
  }

  /** The current buffer, from an offset within it. */
  ByteBuffer currentBufferFrom(int offset) {
    return memory.slice(offset, currentOffset + bufferBytes - offset);
  }

  void retireCurrent() {
    pool.give(entries[index(position++)]);
    if (pool.available() >= batch) {
      repost();
    }
    currentOffset = offsetAt(position);
    counters.add(Counter.RING_BUFFERS_CONSUMED, 1);
    counters.set(Counter.RING_BUFFERS_POSTED, posted - position);
  }

  private void repost() {
    while (pool.available() > 0) {
      int index = index(posted++);
      entries[index] = pool.take();
      Ordered.putIntRelease(memory, rqOffset + index * Integer.BYTES, entries[index]);
    }
    Ordered.putLongRelease(memory, postedOffset, posted);
  }

  private int offsetAt(long rqPosition) {
    return buffersOffset + entries[index(rqPosition)] * bufferBytes;
  }

  private int index(long rqPosition) {
    return (int) rqPosition & (entries.length - 1);
  }
}
