package io.ringway.internal.device.shm.stream;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Cqe;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.service.Services;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** Cuts a byte stream into one lane's packets, or its backlog. One thread at a time writes. */
final class LaneWriter {
  /** Short enough that the reader copies one packet out while the next is copied in. */
  private static final int PACKET_BYTES = 16 * 1024;

  /** An idle lane that has touched no more than this keeps its pages. */
  private static final int KEPT_BYTES = 12 * 1024;

  private final Mapping mapping;
  private final ByteBuffer memory;
  private final int header;
  private final RingLayout layout;
  private final RingWriter ring;
  private final BacklogWriter backlog;
  private final WriterSpinBudget spinBudget;
  private final ArmWord dataArm;
  private final PeerAddress peer;
  private final Slot counters;
  private final int flowTag;
  private final int maxPacketBytes;
  private final int bytesTouchedPerPacket;

  private long bytesSent;
  private int sourceIndex;
  private long readAtLastStall;
  private long sentAtLastTrim;
  private long touchedBytes;
  private boolean ended;
  private boolean shortOfMemory;
  private volatile long resumeAt;
  private volatile int sendBuffer;

  /** The count of bytes sent up to which the window is known to be open. */
  private volatile long windowEnd;

  LaneWriter(
      Mapping mapping,
      Lane lane,
      ArmWord dataArm,
      PeerAddress peer,
      Slot counters,
      Services services) {
    this.mapping = mapping;
    this.dataArm = dataArm;
    this.peer = peer;
    this.counters = counters;
    memory = mapping.buffer();
    header = lane.start();
    layout = lane.ring();
    ring = new RingWriter(memory, layout);
    backlog = new BacklogWriter(mapping, lane, services.budget());
    spinBudget = new WriterSpinBudget(services.settings().get(Setting.SPIN).toNanos());
    flowTag = peer.flowTag();
    maxPacketBytes = Math.min(PACKET_BYTES, layout.geometry().maxPacketBytes());
    bytesTouchedPerPacket = Cqe.BYTES + layout.geometry().strideBytes();
  }

  /** See {@link Link#warm}. */
  long warm() {
    return ring.warm()
        + memory.get(header + Lane.BYTES_SENT)
        + dataArm.warm()
        + backlog.resumeThreshold()
        + peer.slot();
  }

  /** Sends the whole buffer as one packet, or returns false having sent nothing. */
  boolean tryWriteWhole(ByteBuffer source) throws CorruptRingException {
    int length = source.remaining();
    if (length > maxPacketBytes || bytesSent + length > windowEnd || !backlog.isEmpty()) {
      return false;
    }
    int offset = ring.claim(length);
    if (offset == RingWriter.FULL) {
      return false;
    }
    int position = source.position();
    memory.put(offset, source, position, length);
    source.position(position + length);
    commitPacket(length);
    return true;
  }

  /** Returns the bytes taken. Fewer than all means that the writer is held back. */
  long write(ByteBuffer[] sources, int offset, int count) throws CorruptRingException {
    long wanted = Buffers.remaining(sources, offset, count);
    long left = wanted;
    sourceIndex = offset;
    shortOfMemory = false;
    int sendBufferAtStart = sendBuffer;
    while (left > 0) {
      long allowed = Math.min(left, roomInWindow(left));
      if (allowed <= 0) {
        holdBack(SendWindow.resumeThreshold(windowBytes()));
        break;
      }
      boolean backlogEmpty = backlog.isEmpty();
      int taken = backlogEmpty ? writePacket(sources, allowed) : 0;
      if (taken == 0 && !waitedForReader(backlogEmpty)) {
        taken = writeBacklog(sources, allowed);
        if (taken == 0) {
          shortOfMemory = backlog.wasRefused();
          holdBack(backlog.resumeThreshold());
          break;
        }
      }
      left -= taken;
    }
    if (sendBuffer != sendBufferAtStart) {
      forgetWindow(); // The stores above may have overwritten the setter's.
    }
    return wanted - left;
  }

  /** Asks the reader only if the known room is too little, since each look is a cache miss. */
  private long roomInWindow(long wanted) {
    long end = windowEnd;
    if (end - bytesSent < wanted) {
      end = bytesRead() + windowBytes();
      windowEnd = end;
    }
    return end - bytesSent;
  }

  private long windowBytes() {
    return SendWindow.bytesFor(
        sendBuffer, Ordered.getIntAcquire(memory, header + Lane.RECEIVE_BUFFER));
  }

  /** Any thread may call it. */
  void setSendBuffer(int bytes) {
    sendBuffer = bytes;
    forgetWindow();
  }

  private void forgetWindow() {
    windowEnd = 0;
    resumeAt = 0;
  }

  /** Whether the last write was held back by the memory budget, and not by a full lane. */
  boolean isShortOfMemory() {
    return shortOfMemory;
  }

  /** The next bytes go through the kernel, which the reader must come and see. */
  void onLeft() {
    shortOfMemory = false;
    resumeAt = 0;
    counters.add(Counter.RING_KERNEL_RETURNS, 1);
    wakeReader();
  }

  private int writePacket(ByteBuffer[] sources, long left) throws CorruptRingException {
    int length = (int) Math.min(left, maxPacketBytes);
    if (left > maxPacketBytes && ring.bytesLeftInBuffer() > 0) {
      // This write is cut up anyway, so cut it where no filler is needed.
      length = Math.min(length, ring.bytesLeftInBuffer());
    }
    int offset = ring.claim(length);
    if (offset == RingWriter.FULL) {
      return 0;
    }
    gather(sources, offset, length);
    commitPacket(length);
    return length;
  }

  private void commitPacket(int length) {
    countSent(length);
    touchedBytes += length + bytesTouchedPerPacket;
    ring.commit(length, flowTag);
    wakeReader();
  }

  private int writeBacklog(ByteBuffer[] sources, long left) throws CorruptRingException {
    int length = backlog.claim(left);
    if (length > 0) {
      gather(sources, backlog.claimedOffset(), length);
      countSent(length);
      backlog.commit(length);
      counters.add(Counter.RING_BACKLOG_BYTES, length);
      wakeReader();
    }
    return length;
  }

  /** Keeps a flowing stream in the hot ring, and lets it find its way back from the backlog. */
  private boolean waitedForReader(boolean backlogEmpty) {
    if (!backlogEmpty && bytesRead() == readAtLastStall) {
      return false;
    }
    if (spinBudget.pause(bytesSent)) {
      return true;
    }
    readAtLastStall = bytesRead();
    return false;
  }

  private void gather(ByteBuffer[] sources, int offset, int length) {
    for (int copied = 0; copied < length; ) {
      ByteBuffer source = sources[sourceIndex];
      int position = source.position();
      int piece = Math.min(source.remaining(), length - copied);
      memory.put(offset + copied, source, position, piece);
      source.position(position + piece);
      copied += piece;
      if (!source.hasRemaining()) {
        sourceIndex++;
      }
    }
  }

  /** Counted before the bytes are published, so that a readable lane never shows none unread. */
  private void countSent(int length) {
    bytesSent += length;
    Ordered.putLongRelease(memory, header + Lane.BYTES_SENT, bytesSent);
  }

  private void wakeReader() {
    if (dataArm.isArmedAfterFence() && peer.ring(dataArm)) {
      counters.add(Counter.RING_DOORBELLS, 1);
    }
  }

  private void holdBack(long resumeThreshold) throws CorruptRingException {
    long read = bytesRead();
    if (read > bytesSent) {
      throw new CorruptRingException("count of bytes read", read);
    }
    long mark = bytesSent - resumeThreshold;
    if (mark != resumeAt) {
      Ordered.putLongRelease(memory, header + Lane.RESUME_AT, mark);
      resumeAt = mark;
    }
  }

  /** Any thread may ask. */
  boolean hasRoom() {
    long mark = resumeAt;
    return mark == 0 || bytesRead() >= mark;
  }

  /** One of the lane's states, or garbage. Any thread may ask. */
  int readerState() {
    return Ordered.getIntAcquire(memory, header + Lane.READER_STATE);
  }

  /** Any thread may ask. */
  long undeliveredBytes() {
    long read = bytesRead();
    return Math.max(0, Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT) - read);
  }

  /** Whether the reader is known to be behind on either path. Any thread may ask. */
  boolean hasUnread(long kernelBytesSent) {
    // The reader reports its kernel bytes from its first invitation on.
    return undeliveredBytes() > 0
        || (Ordered.getIntAcquire(memory, header + Lane.INVITATIONS) != 0
            && Ordered.getLongAcquire(memory, header + Lane.KERNEL_BYTES_READ) < kernelBytesSent);
  }

  /** Changes whenever either side moves. Any thread may ask. */
  long activity() {
    return bytesRead() + Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT);
  }

  private long bytesRead() {
    return Ordered.getLongAcquire(memory, header + Lane.BYTES_READ);
  }

  boolean isUrgentInline() {
    return Ordered.getIntAcquire(memory, header + Lane.URGENT_INLINE) != 0;
  }

  /** Ends the stream after the bytes sent. As in TCP, the first end stands. */
  void end(int state) {
    if (!ended) {
      ended = true;
      Ordered.putLongRelease(memory, header + Lane.END, bytesSent << Lane.STATE_BITS | state);
      wakeReader();
    }
  }

  /** Any thread may call this, since no offset goes with it. */
  void markBroken() {
    Ordered.putLongRelease(memory, header + Lane.END, Lane.BROKEN);
  }

  /** Gives back the pages of a lane that is drained, and was idle since the last call. */
  void trim() throws CorruptRingException {
    backlog.trim();
    if (bytesSent == sentAtLastTrim && holdsSparePages() && ring.isDrained()) {
      discardRing();
    }
    sentAtLastTrim = bytesSent;
  }

  /** For a lane that will carry no more. Returns false while it has pages that are still unread. */
  boolean tryDiscardAll() {
    if (!holdsSparePages() && !backlog.holdsPages()) {
      return true;
    }
    if (undeliveredBytes() > 0 || !ring.isDrained()) {
      return false;
    }
    backlog.discard();
    discardRing();
    return true;
  }

  private void discardRing() {
    mapping.discard(layout.cqOffset(), layout.end() - layout.cqOffset());
    touchedBytes = 0;
  }

  /** Another thread may ask, and take the answer as a hint. */
  boolean holdsSparePages() {
    return touchedBytes > KEPT_BYTES;
  }

  void releaseBudget() {
    backlog.releaseBudget();
  }
}
