package io.ringway.internal.device.shm.stream;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.spi.QuickLane;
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
  private static final AtomicLongFieldUpdater<InlineReader> CURSOR =
      AtomicLongFieldUpdater.newUpdater(InlineReader.class, "cursor");

  /** A program that reads again and again would otherwise spend most of its time between looks. */
  private static final int LOOKS_OF_A_SPINNING_READ = 32;

  final ByteBuffer memory;
  final int header;
  final int flowTag;
  final Slot counters;
  final long headerAddress;

  /** See {@link QuickLane#addressOf}. */
  private final long packetCount;

  /** The link has failed or its peer has died, which only the link can put into words. */
  volatile boolean stopped;

  /** The number of the stretch on the link that is next, or under way. */
  volatile int stretch = 1;

  /** The next entry's tail, with its index in place of its length: one word, for other threads. */
  private volatile long cursor;

  long bytesRead;
  private long entriesRead;
  private int entryBytesRead;
  private boolean wasEmpty;

  InlineReader(Lane lane, int flowTag, Slot counters) {
    this.flowTag = flowTag;
    this.counters = counters;
    memory = lane.pages();
    header = lane.start();
    headerAddress = lane.address();
    packetCount = QuickLane.addressOf(counters, Counter.RING_PACKETS);
    cursor = InlineCqe.stamp(flowTag, 0);
  }

  /** Goes on where {@link #tryRead} has met anything but one whole entry. */
  abstract int tryReadRest(ByteBuffer target, int copied);

  /** For a lane that has grown. */
  abstract boolean hasGrownBytes();

  @Override
  public final int tryRead(ByteBuffer target) {
    if (stopped) {
      return DECLINED;
    }
    long next = cursor;
    long tail = tailAt(next);
    if (!InlineCqe.haveSameStamp(tail, next)) {
      if (isGrown() || hasStretchEnded()) {
        return tryReadRest(target, 0);
      }
      tail = wasEmpty ? lookAgain(next) : tail;
      if (!InlineCqe.haveSameStamp(tail, next)) {
        wasEmpty = true;
        return 0;
      }
    }
    wasEmpty = false;
    int length = InlineCqe.lengthOf(tail);
    int start = target.position();
    if (!InlineCqe.isSound(length) || length > target.limit() - start || entryBytesRead != 0) {
      return tryReadRest(target, 0);
    }
    target.put(start, memory, payloadAt(next, length), length);
    target.position(start + length);
    next = release(next);
    if (InlineCqe.haveSameStamp(tailAt(next), next) || isGrown()) {
      return tryReadRest(target, length);
    }
    publishProgress(length);
    return length;
  }

  private long lookAgain(long next) {
    long tail;
    int looks = LOOKS_OF_A_SPINNING_READ;
    do {
      tail = tailAt(next);
    } while (!InlineCqe.haveSameStamp(tail, next) && --looks > 0);
    return tail;
  }

  /** Copies some or all of the next entry, which is ready. */
  final void readEntry(ByteBuffer target) throws CorruptRingException {
    long next = cursor;
    long tail = tailAt(next);
    int length = InlineCqe.lengthOf(tail);
    if (!InlineCqe.isSound(length) || length <= entryBytesRead) {
      throw new CorruptRingException("inline entry", tail);
    }
    int start = target.position();
    int piece = Math.min(length - entryBytesRead, target.remaining());
    target.put(start, memory, payloadAt(next, length) + entryBytesRead, piece);
    target.position(start + piece);
    entryBytesRead += piece;
    if (entryBytesRead == length) {
      entryBytesRead = 0;
      release(next);
    }
  }

  /** Returns the cursor after this one. */
  private long release(long taken) {
    long count = ++entriesRead;
    int index = InlineCqe.lengthOf(taken) + 1;
    long next = InlineCqe.tail(InlineCqe.stamp(flowTag, count), index == Lane.ENTRIES ? 0 : index);
    CURSOR.lazySet(this, next);
    RawMemory.putLongRelease(headerAddress + Lane.ENTRIES_READ, count);
    if (packetCount != 0) {
      RawMemory.addToLong(packetCount, 1);
    } else {
      counters.add(Counter.RING_PACKETS, 1);
    }
    return next;
  }

  final void publishProgress(int copied) {
    bytesRead += copied;
    RawMemory.putLongRelease(headerAddress + Lane.BYTES_READ, bytesRead);
  }

  /** Any thread may ask. */
  final boolean hasEntry() {
    long next = cursor;
    // If the reader has moved on meanwhile, an entry was there, and may have been reused since.
    return InlineCqe.haveSameStamp(tailAt(next), next) || next != cursor;
  }

  /** A read takes garbage for an empty lane, so somebody must look for it. Any thread may. */
  final void checkNextEntry() throws CorruptRingException {
    long next = cursor;
    long tail = tailAt(next);
    boolean lastLaps = tail == 0 || InlineCqe.isEarlierBy(Lane.ENTRIES, tail, next);
    if (!lastLaps && !InlineCqe.haveSameStamp(tail, next) && next == cursor) {
      throw new CorruptRingException("inline entry", tail);
    }
  }

  private long tailAt(long at) {
    long entry = headerAddress + Lane.entryAt(InlineCqe.lengthOf(at));
    RawMemory.prefetch(entry); // So that a long payload arrives along with its tail.
    return InlineCqe.swap(RawMemory.getLongAcquire(entry + InlineCqe.PAYLOAD_BYTES));
  }

  private int payloadAt(long at, int length) {
    return InlineCqe.payloadAt(header + Lane.entryAt(InlineCqe.lengthOf(at)), length);
  }

  final boolean isGrown() {
    return RawMemory.getIntAcquire(headerAddress + Lane.GROWN) != 0;
  }

  /** The end word: 0 while the writer has not ended. Any thread may ask. */
  final long end() {
    return RawMemory.getLongAcquire(headerAddress + Lane.END);
  }

  /** Any thread may ask. */
  @Override
  public final boolean hasSenderLeft() {
    return RawMemory.getIntAcquire(headerAddress + Lane.DEPARTURES) == stretch;
  }

  final boolean hasStretchEnded() {
    return end() != 0 || hasSenderLeft();
  }

  @Override
  public final boolean isReadable() {
    return hasEntry() || (isGrown() && hasGrownBytes()) || hasStretchEnded() || stopped;
  }

  @Override
  public final void prefetch() {
    RawMemory.prefetch(headerAddress + Lane.END);
    RawMemory.prefetch(headerAddress + Lane.BYTES_READ);
    RawMemory.prefetch(headerAddress + Lane.entryAt(InlineCqe.lengthOf(cursor)));
    if (packetCount != 0) {
      RawMemory.prefetch(packetCount);
    }
  }

  @Override
  public final boolean isPeerArmed() {
    return RawMemory.getIntAcquire(headerAddress + Lane.SPACE_ARM) != 0;
  }
}
