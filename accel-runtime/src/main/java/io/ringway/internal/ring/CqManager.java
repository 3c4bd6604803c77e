package io.ringway.internal.ring;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * The reader's end of a ring. {@link #poll} makes the oldest packet current, the reader copies it
 * out at its own pace, and {@link #release} gives its space back. One thread at a time may call
 * these; any thread may call {@link #hasPacket} and {@link #settleDrops}.
 */
public abstract sealed class CqManager permits RegularCqManager, StridingCqManager {
  private static final VarHandle POSITION = positionHandle();

  final ReceiveQueue rq;
  final Slot counters;

  private final ByteBuffer memory;
  private final int cqOffset;
  private final int cqDepth;
  private final int consumedOffset;
  private final int droppedOffset;

  private long position;
  private boolean hasCurrent;
  private int nextOffset;
  private int packetOffset;
  private int packetLength;
  private long packetTail;
  private long dropsInEntries;
  private long dropsCounted;

  CqManager(ByteBuffer memory, RingLayout layout, Slot counters) {
    this.memory = memory;
    this.counters = counters;
    rq = new ReceiveQueue(memory, layout, counters);
    cqOffset = layout.cqOffset();
    cqDepth = layout.geometry().cqDepth();
    consumedOffset = layout.consumedOffset();
    droppedOffset = layout.droppedOffset();
    nextOffset = rq.currentOffset();
  }

  /** Posts every buffer of a fresh ring, and returns the manager that its geometry calls for. */
  public static CqManager open(ByteBuffer memory, RingLayout layout, Slot counters) {
    return layout.geometry().isStriding()
        ? new StridingCqManager(memory, layout, counters)
        : new RegularCqManager(memory, layout, counters);
  }

  public static String nameFor(RingGeometry geometry) {
    return geometry.isStriding() ? "striding" : "regular";
  }

  /** Returns whether there is a current packet. It stays current until it is released. */
  public final boolean poll() throws CorruptRingException {
    while (!hasCurrent) {
      int entry = entryAt(position);
      long tail = tailWithPayload(entry);
      if (!Cqe.isReady(tail, Cqe.ownerAt(position, cqDepth))) {
        return false;
      }
      try {
        accept(tail, Cqe.byteCount(memory, entry));
      } catch (CorruptRingException e) {
        throw blame(e);
      }
    }
    return true;
  }

  /**
   * A shortcut for the usual packet, which does the work of {@link #poll}, a copy and {@link
   * #release}. Returns its length, or 0 if there is none, or it is too long or in any way unusual.
   */
  public final int takeWhole(int flowTag, ByteBuffer target, int offset, int room) {
    int entry = entryAt(position);
    long usual = Cqe.tail(0, flowTag, rq.position(), Cqe.ownerAt(position, cqDepth));
    if (tailWithPayload(entry) != usual || hasCurrent) {
      return 0;
    }
    int length = decodeUsual(Cqe.byteCount(memory, entry));
    if (length <= 0 || length > room) {
      return 0;
    }
    target.put(offset, memory, nextOffset, length);
    release();
    return length;
  }

  /** For the reader alone, a cheaper {@link #hasPacket}. */
  public final boolean isEmpty() {
    return !Cqe.isReady(Cqe.tailAcquire(memory, entryAt(position)), Cqe.ownerAt(position, cqDepth));
  }

  /** For an idle reader. Fetches the entry that will say if a second packet follows the next. */
  public final void lookAhead() {
    Cqe.tailAcquire(memory, entryAt(position + 1));
  }

  public final int packetOffset() {
    return packetOffset;
  }

  public final int packetLength() {
    return packetLength;
  }

  public final int flowTag() {
    return Cqe.flowTag(packetTail);
  }

  /** Whether the next packet continues this one. If so, it has been published already. */
  public final boolean hasMore() {
    return (packetTail & Cqe.MORE) != 0;
  }

  /** Adds the oldest entry, which is the current packet's, to an error that it has caused. */
  public final CorruptRingException blame(CorruptRingException error) {
    int entry = entryAt(position);
    String decoded =
        CqeDecoder.describe(
            (entry - cqOffset) / Cqe.BYTES,
            Cqe.tailAcquire(memory, entry),
            Cqe.byteCount(memory, entry),
            Cqe.syndrome(memory, entry),
            this instanceof StridingCqManager);
    ByteBuffer payload = rq.currentBufferFrom(nextOffset);
    return error.in(new FailedCompletion(decoded, rq.currentRequest(), payload));
  }

  /** Gives the current packet's entry and strides back to the writer. */
  public final void release() {
    hasCurrent = false;
    counters.add(Counter.RING_PACKETS, 1);
    consumeEntry();
  }

  /** Whether an unreleased packet waits. A filler is never published ahead of its packet. */
  public final boolean hasPacket() {
    long seen = (long) POSITION.getAcquire(this);
    while (!Cqe.isReady(tailWithPayload(entryAt(seen)), Cqe.ownerAt(seen, cqDepth))) {
      // The reader may have moved on meanwhile, and the writer reused the entry.
      long now = (long) POSITION.getAcquire(this);
      if (now == seen) {
        lookAhead();
        return false;
      }
      seen = now;
    }
    return true;
  }

  /** The drops that completions have reported so far. */
  public final long dropsInEntries() {
    return dropsInEntries;
  }

  /** Counts the drops that no completion has reported yet, and returns the exact total. */
  public final synchronized long settleDrops(long mostPossible) throws CorruptRingException {
    long total = Ordered.getLongAcquire(memory, droppedOffset);
    if (total < 0 || total > mostPossible) {
      throw new CorruptRingException("count of drops", total);
    }
    countDropsUpTo(total);
    return dropsCounted;
  }

  /** Checks a byte count. For a packet, calls {@link #makeCurrent}; for a filler, does not. */
  abstract void decode(int byteCount) throws CorruptRingException;

  /** The length of a packet whose byte count is sound, or else at most 0. */
  abstract int decodeUsual(int byteCount);

  /** Makes the entry last seen stand for all that is left of the current buffer. */
  void takeRestOfBuffer() {}

  /** Frees the receive space of the entry last decoded. Returns where the next packet will lie. */
  abstract int freeSpace();

  /**
   * Fetches the payload's first cache line alongside its entry, instead of after it. The writer may
   * take either line first, so the payload is touched on both sides.
   */
  private long tailWithPayload(int entry) {
    int payload = nextOffset;
    Ordered.getIntAcquire(memory, payload);
    long tail = Cqe.tailAcquire(memory, entry);
    Ordered.getIntAcquire(memory, payload);
    return tail;
  }

  final void makeCurrent(int offset, int length) {
    packetOffset = offset;
    packetLength = length;
    hasCurrent = true;
  }

  private void accept(long tail, int byteCount) throws CorruptRingException {
    if (Cqe.opcode(tail) != Cqe.OPCODE_RECEIVE) {
      acceptFlush(tail);
      return;
    }
    if (Cqe.wqeCounter(tail) != (rq.position() & 0xFFFF)) {
      throw new CorruptRingException("WQE counter", Cqe.wqeCounter(tail));
    }
    decode(byteCount);
    packetTail = tail;
    if (Cqe.drops(tail) != 0) {
      dropsInEntries += Cqe.drops(tail);
      countDropsUpTo(dropsInEntries);
    }
    if (!hasCurrent) {
      counters.add(Counter.RING_FILLERS, 1);
      consumeEntry();
    }
  }

  /** Of all other entries, a flush alone is no error. It gives a buffer back with no packet. */
  private void acceptFlush(long tail) throws CorruptRingException {
    if (!Cqe.isError(tail)) {
      throw new CorruptRingException("opcode", Cqe.opcode(tail));
    }
    int syndrome = Cqe.syndrome(memory, entryAt(position));
    if (syndrome != Cqe.SYNDROME_FLUSHED) {
      throw new CorruptRingException(syndrome);
    }
    if (Cqe.wqeCounter(tail) != (rq.position() & 0xFFFF)) {
      throw new CorruptRingException("WQE counter", Cqe.wqeCounter(tail));
    }
    takeRestOfBuffer();
    consumeEntry();
  }

  private void consumeEntry() {
    nextOffset = freeSpace();
    long next = position + 1;
    POSITION.setRelease(this, next);
    Ordered.putLongRelease(memory, consumedOffset, next);
  }

  /** The monitor gives the counter one writer at a time. */
  private synchronized void countDropsUpTo(long total) {
    if (total > dropsCounted) {
      counters.add(Counter.RING_OUT_OF_BUFFER_DROPS, total - dropsCounted);
      dropsCounted = total;
    }
  }

  private int entryAt(long cqPosition) {
    return cqOffset + ((int) cqPosition & (cqDepth - 1)) * Cqe.BYTES;
  }

  private static VarHandle positionHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(CqManager.class, "position", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
