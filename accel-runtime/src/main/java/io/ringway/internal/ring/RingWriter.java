package io.ringway.internal.ring;

import java.nio.ByteBuffer;

/**
 * The writer's end of a ring, which does what a NIC would: {@link #claim} finds room in a posted
 * buffer, the caller copies the payload there, and {@link #commit} publishes the completion. One
 * thread at a time may use it.
 */
public final class RingWriter {
  /** Returned by {@link #claim} when the RQ or the CQ has no room. */
  public static final int FULL = -1;

  private static final long NOT_HOLDING = -1;

  private final ByteBuffer memory;
  private final RingLayout layout;
  private final boolean striding;
  private final int strideShift;
  private final int stridesPerBuffer;
  private final int cqOffset;
  private final int cqDepth;

  private long cqPosition;
  private long buffersTaken;
  private int bufferOffset;
  private int stridesLeft;
  private int fillerStrides;
  private long drops;
  private long dropsReported;

  // The first entry of a datagram in parts, which is published last.
  private long heldPosition = NOT_HOLDING;
  private int heldByteCount;
  private long heldTail;

  // What the reader last published. Reread only when they say full, since each read is a miss.
  private long knownConsumed;
  private long knownPosted;

  public RingWriter(ByteBuffer memory, RingLayout layout) {
    this.memory = memory;
    this.layout = layout;
    striding = layout.geometry().isStriding();
    strideShift = Integer.numberOfTrailingZeros(layout.geometry().strideBytes());
    stridesPerBuffer = layout.geometry().stridesPerBuffer();
    cqOffset = layout.cqOffset();
    cqDepth = layout.geometry().cqDepth();
  }

  /** For a ring whose reader has yet to open it: posts what that reader will post first. */
  public void postFirstBuffers() {
    if (memory.getLong(layout.postedOffset()) != 0) {
      // The last user's pages were not discarded, as locked memory never is.
      memory.put(layout.start(), new byte[layout.buffersOffset() - layout.start()]);
    }
    int rqDepth = layout.geometry().rqDepth();
    for (int buffer = 0; buffer < rqDepth; buffer++) {
      Ordered.putIntRelease(memory, layout.rqOffset() + buffer * Integer.BYTES, buffer);
    }
    Ordered.putLongRelease(memory, layout.postedOffset(), rqDepth);
  }

  /** The longest packet that would need no new buffer. */
  public int bytesLeftInBuffer() {
    return stridesLeft << strideShift;
  }

  /**
   * Returns the offset for a packet's payload, or {@link #FULL}. The length is at most the
   * geometry's longest packet, and a successful claim must be committed before the next.
   */
  public int claim(int length) throws CorruptRingException {
    boolean fits = stridesFor(length) <= stridesLeft;
    int entries = fits || stridesLeft == 0 ? 1 : 2;
    if (!hasEntries(entries) || (!fits && !takeBuffer())) {
      return FULL;
    }
    return nextOffset();
  }

  private int nextOffset() {
    return bufferOffset + ((stridesPerBuffer - stridesLeft) << strideShift);
  }

  /** Publishes the packet just claimed. */
  public void commit(int length, int flowTag) {
    int strides = stridesFor(length);
    stridesLeft -= strides;
    int byteCount = striding ? Cqe.stridingByteCount(strides, length) : length;
    if (fillerStrides == 0) {
      publish(cqPosition++, byteCount, flowTag, buffersTaken - 1);
    } else {
      commitBehindFiller(byteCount, flowTag);
    }
  }

  /** Whether every claim will succeed for a datagram that is cut into parts of this length. */
  public boolean hasRoomForParts(int length, int partLength) throws CorruptRingException {
    int entries = 0;
    int buffers = 0;
    int left = stridesLeft;
    for (int done = 0; done < length; done += partLength) {
      int strides = stridesFor(Math.min(length - done, partLength));
      if (strides > left) {
        entries += left == 0 ? 0 : 1;
        buffers++;
        left = stridesPerBuffer;
      }
      entries++;
      left -= strides;
    }
    return hasEntries(entries) && hasBuffers(buffers);
  }

  /** Commits the part just claimed. The reader sees none of them until the last is committed. */
  public void commitPart(int length, int flowTag, boolean more) {
    if (fillerStrides != 0) {
      publishOrHold(Cqe.fillerByteCount(fillerStrides), flowTag, buffersTaken - 2, false);
      fillerStrides = 0;
    }
    int strides = stridesFor(length);
    stridesLeft -= strides;
    int byteCount = striding ? Cqe.stridingByteCount(strides, length) : length;
    publishOrHold(byteCount, flowTag, buffersTaken - 1, more);
    if (!more) {
      Cqe.publish(memory, entryAt(heldPosition), heldByteCount, heldTail);
      heldPosition = NOT_HOLDING;
    }
  }

  private void publishOrHold(int byteCount, int flowTag, long rqPosition, boolean more) {
    long position = cqPosition++;
    long tail = nextTail(position, flowTag, rqPosition) | (more ? Cqe.MORE : 0);
    if (heldPosition == NOT_HOLDING) {
      heldPosition = position;
      heldByteCount = byteCount;
      heldTail = tail;
    } else {
      Cqe.publish(memory, entryAt(position), byteCount, tail);
    }
  }

  /** Records a packet that was given up for want of room. The next completions report it. */
  public void drop() {
    Ordered.putLongRelease(memory, layout.droppedOffset(), ++drops);
  }

  /** Whether the reader has released every packet. */
  public boolean isDrained() {
    return Ordered.getLongAcquire(memory, layout.consumedOffset()) == cqPosition;
  }

  /** The filler goes out last, so that a ready entry always means that a packet waits. */
  private void commitBehindFiller(int byteCount, int flowTag) {
    publish(cqPosition + 1, byteCount, flowTag, buffersTaken - 1);
    publish(cqPosition, Cqe.fillerByteCount(fillerStrides), flowTag, buffersTaken - 2);
    cqPosition += 2;
    fillerStrides = 0;
  }

  private void publish(long position, int byteCount, int flowTag, long rqPosition) {
    Cqe.publish(memory, entryAt(position), byteCount, nextTail(position, flowTag, rqPosition));
  }

  private long nextTail(long position, int flowTag, long rqPosition) {
    // Eight bits saturate; the remainder rides on later entries.
    int carried = (int) Math.min(drops - dropsReported, Cqe.MAX_DROPS);
    dropsReported += carried;
    return Cqe.tail(carried, flowTag, rqPosition, Cqe.ownerAt(position, cqDepth));
  }

  private int entryAt(long position) {
    return cqOffset + ((int) position & (cqDepth - 1)) * Cqe.BYTES;
  }

  private int stridesFor(int length) {
    return (Math.max(length - 1, 0) >> strideShift) + 1;
  }

  private boolean hasEntries(int entries) throws CorruptRingException {
    if (cqPosition + entries - knownConsumed <= cqDepth) {
      return true;
    }
    long consumed = Ordered.getLongAcquire(memory, layout.consumedOffset());
    if (consumed < knownConsumed || consumed > cqPosition) {
      throw new CorruptRingException("count of consumed entries", consumed);
    }
    knownConsumed = consumed;
    return cqPosition + entries - consumed <= cqDepth;
  }

  private boolean hasBuffers(int buffers) throws CorruptRingException {
    if (buffersTaken + buffers > knownPosted) {
      long posted = Ordered.getLongAcquire(memory, layout.postedOffset());
      if (posted < knownPosted || posted > buffersTaken + layout.geometry().rqDepth()) {
        throw new CorruptRingException("count of posted buffers", posted);
      }
      knownPosted = posted;
    }
    return buffersTaken + buffers <= knownPosted;
  }

  private boolean takeBuffer() throws CorruptRingException {
    if (!hasBuffers(1)) {
      return false;
    }
    int rqDepth = layout.geometry().rqDepth();
    int index = (int) buffersTaken & (rqDepth - 1);
    int buffer = Ordered.getIntAcquire(memory, layout.rqOffset() + index * Integer.BYTES);
    if (buffer < 0 || buffer >= rqDepth) {
      throw new CorruptRingException("buffer number", buffer);
    }
    buffersTaken++;
    bufferOffset = layout.buffersOffset() + buffer * (stridesPerBuffer << strideShift);
    fillerStrides = stridesLeft;
    stridesLeft = stridesPerBuffer;
    return true;
  }
}
