package io.ringway.internal.device.shm.stream;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.spi.QuickWriter;
import java.nio.ByteBuffer;

/**
 * Writes short messages into a lane's inline entries. {@link LaneWriter} adds the rest, as a
 * subclass so that a write has one object less to load. One thread at a time writes.
 *
 * <p>The entries hold less than the smallest socket buffers would, so no window applies to them.
 */
abstract sealed class InlineWriter implements QuickWriter permits LaneWriter {
  /** Leaves room for a short message or two that the reader has yet to take. */
  static final int LONGEST_MESSAGE = (Lane.ENTRIES - 2) * InlineCqe.PAYLOAD_BYTES;

  final ByteBuffer memory;
  final int header;
  final int flowTag;
  final long headerAddress;

  /** The link has failed or its peer has died, which only the link can put into words. */
  volatile boolean stopped;

  long bytesSent;
  private long position;
  private int index;

  /**
   * The position up to which entries are known to be free, and none of the later tiers' is older.
   */
  private long creditEnd = Lane.ENTRIES;

  InlineWriter(Lane lane, int flowTag) {
    this.flowTag = flowTag;
    memory = lane.pages();
    header = lane.start();
    headerAddress = lane.address();
  }

  /** As {@link #tryWrite}, for a message that cannot take one entry at once. */
  abstract boolean tryWriteLong(ByteBuffer source);

  @Override
  public final boolean tryWrite(ByteBuffer source) {
    int length = source.remaining();
    if (length == 0 || stopped || readerState() != Lane.OPEN) {
      return false;
    }
    long at = position;
    if (length > InlineCqe.PAYLOAD_BYTES || at == creditEnd) {
      return tryWriteLong(source);
    }
    int entry = Lane.entryAt(index);
    int start = source.position();
    memory.put(InlineCqe.payloadAt(header + entry, length), source, start, length);
    countSent(length);
    publish(entry, at, length);
    source.position(start + length);
    advance(1);
    return true;
  }

  /** Writes all of these bytes as entries, or returns false having written none. */
  final boolean tryWriteEntries(Gather sources, int length) {
    int entries = (length - 1) / InlineCqe.PAYLOAD_BYTES + 1;
    if (position + entries > creditEnd) {
      renewCredit();
      if (position + entries > creditEnd) {
        return false;
      }
    }
    countSent(length);
    for (int i = 0; i < entries; i++) {
      int entry = Lane.entryAt((index + i) % Lane.ENTRIES);
      int part = Math.min(InlineCqe.PAYLOAD_BYTES, length - i * InlineCqe.PAYLOAD_BYTES);
      sources.copyTo(memory, InlineCqe.payloadAt(header + entry, part), part);
      if (i > 0) {
        publish(entry, position + i, part);
      }
    }
    // The first goes out last, so that the message arrives whole, as it would through the kernel.
    publish(Lane.entryAt(index), position, Math.min(InlineCqe.PAYLOAD_BYTES, length));
    advance(entries);
    return true;
  }

  /** One release store publishes the entry and its payload. */
  private void publish(int entry, long at, int length) {
    long tail = InlineCqe.tail(InlineCqe.stamp(flowTag, at), length);
    RawMemory.putLongRelease(headerAddress + entry + InlineCqe.PAYLOAD_BYTES, InlineCqe.swap(tail));
  }

  private void advance(int entries) {
    index = (index + entries) % Lane.ENTRIES;
    position += entries;
    if (position == creditEnd) {
      renewCredit(); // It is a cache miss, which costs least while a message is on its way.
    }
  }

  /** Whatever the reader claims, the credit stays within the queue. */
  private void renewCredit() {
    long read = RawMemory.getLongAcquire(headerAddress + Lane.ENTRIES_READ);
    creditEnd = Math.max(position, Math.min(read, position) + Lane.ENTRIES);
  }

  /** Bytes go into a later tier, which no entry may overtake. */
  final void dropCredit() {
    creditEnd = position;
  }

  /** Counted before the bytes are published, so that a readable lane never shows none unread. */
  final void countSent(int length) {
    bytesSent += length;
    RawMemory.putLongRelease(headerAddress + Lane.BYTES_SENT, bytesSent);
  }

  /** One of the lane's states, or garbage. Any thread may ask. */
  final int readerState() {
    return RawMemory.getIntAcquire(headerAddress + Lane.READER_STATE);
  }

  @Override
  public final void prefetch() {
    long entry = headerAddress + Lane.entryAt(index);
    RawMemory.prefetch(headerAddress + Lane.READER_STATE);
    RawMemory.prefetch(headerAddress + Lane.BYTES_SENT);
    RawMemory.prefetch(entry);
    RawMemory.prefetch(entry + InlineCqe.PAYLOAD_BYTES);
  }

  @Override
  public final boolean isPeerArmed() {
    return RawMemory.getIntAcquire(headerAddress + Lane.DATA_ARM) != 0;
  }
}
