package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * Reads a lane's inline entries, which is all that most lanes ever need. {@link LaneReader} adds
 * the rest, as a subclass so that a read has one object less to load. One thread at a time reads.
 */
abstract sealed class InlineReader implements QuickReader permits LaneReader {
  private static final AtomicLongFieldUpdater<InlineReader> POSITION =
      AtomicLongFieldUpdater.newUpdater(InlineReader.class, "position");

  final ByteBuffer memory;
  final int header;
  final int flowTag;
  final Slot counters;

  /** The link has failed or its peer has died, which only the link can put into words. */
  volatile boolean stopped;

  long bytesRead;
  private volatile long position;
  private int entryBytesRead;

  InlineReader(Lane lane, int flowTag, Slot counters) {
    this.flowTag = flowTag;
    this.counters = counters;
    memory = lane.pages();
    header = lane.start();
  }

  /** Goes on where {@link #tryRead} has met anything but whole entries. */
  abstract int tryReadRest(ByteBuffer target, int copied);

  /** For a lane that has grown. */
  abstract boolean hasGrownBytes();

  /** Whether the writer has left the lane or ended it. */
  abstract boolean hasStretchEnded();

  @Override
  public final int tryRead(ByteBuffer target) {
    if (stopped) {
      return DECLINED;
    }
    long at = position;
    int entry = Lane.entryAt(header, at);
    long tail = InlineCqe.tailAcquire(memory, entry);
    if (isStale(tail, at)) {
      return isGrown() || hasStretchEnded() ? tryReadRest(target, 0) : 0;
    }
    int length = InlineCqe.lengthOf(tail);
    if (!isSound(tail, at) || length > target.remaining() || entryBytesRead != 0) {
      return tryReadRest(target, 0);
    }
    int start = target.position();
    target.put(start, memory, InlineCqe.payloadAt(entry, length), length);
    target.position(start + length);
    release(at);
    if (hasEntry() || isGrown()) {
      return tryReadRest(target, length);
    }
    publishProgress(length);
    return length;
  }

  /** Copies some or all of the next entry, which is ready. */
  final void readEntry(ByteBuffer target) throws CorruptRingException {
    long at = position;
    int entry = Lane.entryAt(header, at);
    long tail = InlineCqe.tailAcquire(memory, entry);
    int length = InlineCqe.lengthOf(tail);
    if (!isSound(tail, at) || length <= entryBytesRead) {
      throw new CorruptRingException("inline entry", tail);
    }
    int start = target.position();
    int piece = Math.min(length - entryBytesRead, target.remaining());
    target.put(start, memory, InlineCqe.payloadAt(entry, length) + entryBytesRead, piece);
    target.position(start + piece);
    entryBytesRead += piece;
    if (entryBytesRead == length) {
      entryBytesRead = 0;
      release(at);
    }
  }

  private void release(long at) {
    POSITION.lazySet(this, at + 1);
    Ordered.putLongRelease(memory, header + Lane.ENTRIES_READ, at + 1);
    counters.add(Counter.RING_PACKETS, 1);
  }

  final void publishProgress(int copied) {
    bytesRead += copied;
    Ordered.putLongRelease(memory, header + Lane.BYTES_READ, bytesRead);
  }

  /** Garbage counts as an entry, so that somebody comes and finds it. Any thread may ask. */
  final boolean hasEntry() {
    long at = position;
    return !isStale(InlineCqe.tailAcquire(memory, Lane.entryAt(header, at)), at);
  }

  /** Whether the entry is still the last lap's. */
  private boolean isStale(long tail, long at) {
    // No branch, which the compiler would see taken in the first lap alone.
    long afterFirstLap = (Lane.ENTRIES - 1 - at) >> (Long.SIZE - 1);
    return InlineCqe.stampOf(tail) == (InlineCqe.stamp(flowTag, at - Lane.ENTRIES) & afterFirstLap);
  }

  private boolean isSound(long tail, long at) {
    int length = InlineCqe.lengthOf(tail);
    return InlineCqe.stampOf(tail) == InlineCqe.stamp(flowTag, at)
        && length > 0
        && length <= InlineCqe.PAYLOAD_BYTES;
  }

  final boolean isGrown() {
    return Ordered.getIntAcquire(memory, header + Lane.GROWN) != 0;
  }

  @Override
  public final boolean isReadable() {
    return hasEntry() || (isGrown() && hasGrownBytes()) || hasStretchEnded() || stopped;
  }

  @Override
  public final boolean isPeerArmed() {
    return Ordered.getIntAcquire(memory, header + Lane.SPACE_ARM) != 0;
  }
}
