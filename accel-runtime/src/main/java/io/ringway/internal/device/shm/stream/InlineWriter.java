package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.ring.Ordered;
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

  /** The link has failed or its peer has died, which only the link can put into words. */
  volatile boolean stopped;

  long bytesSent;
  private long position;

  /**
   * The position up to which entries are known to be free, and none of the later tiers' is older.
   */
  private long creditEnd = Lane.ENTRIES;

  InlineWriter(Lane lane, int flowTag) {
    this.flowTag = flowTag;
    memory = lane.pages();
    header = lane.start();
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
    int entry = Lane.entryAt(header, at);
    int start = source.position();
    source.position(start + length);
    countSent(length);
    memory.put(InlineCqe.payloadAt(entry, length), source, start, length);
    InlineCqe.publish(memory, entry, InlineCqe.stamp(flowTag, at), length);
    advanceTo(at + 1);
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
      int entry = Lane.entryAt(header, position + i);
      int part = Math.min(InlineCqe.PAYLOAD_BYTES, length - i * InlineCqe.PAYLOAD_BYTES);
      sources.copyTo(memory, InlineCqe.payloadAt(entry, part), part);
      if (i > 0) {
        InlineCqe.publish(memory, entry, InlineCqe.stamp(flowTag, position + i), part);
      }
    }
    // The first goes out last, so that the message arrives whole, as it would through the kernel.
    int first = Math.min(InlineCqe.PAYLOAD_BYTES, length);
    InlineCqe.publish(
        memory, Lane.entryAt(header, position), InlineCqe.stamp(flowTag, position), first);
    advanceTo(position + entries);
    return true;
  }

  /** Asking the reader is a cache miss, which costs least while a message is on its way. */
  private void advanceTo(long next) {
    position = next;
    if (next == creditEnd) {
      renewCredit();
    }
  }

  /** Whatever the reader claims, the credit stays within the queue. */
  private void renewCredit() {
    long read = Ordered.getLongAcquire(memory, header + Lane.ENTRIES_READ);
    creditEnd = Math.max(position, Math.min(read, position) + Lane.ENTRIES);
  }

  /** Bytes go into a later tier, which no entry may overtake. */
  final void dropCredit() {
    creditEnd = position;
  }

  /** Counted before the bytes are published, so that a readable lane never shows none unread. */
  final void countSent(int length) {
    bytesSent += length;
    Ordered.putLongRelease(memory, header + Lane.BYTES_SENT, bytesSent);
  }

  /** One of the lane's states, or garbage. Any thread may ask. */
  final int readerState() {
    return Ordered.getIntAcquire(memory, header + Lane.READER_STATE);
  }

  @Override
  public final boolean isPeerArmed() {
    return Ordered.getIntAcquire(memory, header + Lane.DATA_ARM) != 0;
  }
}
