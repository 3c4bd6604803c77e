package io.ringway.internal.device.shm.stream;

import io.ringway.internal.config.Setting;
import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.device.shm.doorbell.PeerDoorbells;
import io.ringway.internal.device.shm.session.SlotHost;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a byte stream into one lane's three tiers. One thread at a time writes. */
final class LaneWriter extends InlineWriter {
  /** Looking whether the ring is empty is a cache miss, which a flowing stream seldom pays. */
  private static final int WRITES_PER_LOOK = 16;

  private final Lane lane;
  private final SlotHost session;
  private final MemoryBudget budget;
  private final WriterSpinBudget spinBudget;
  private final PeerDoorbells doorbells;
  private final int slot;
  private final Slot counters;
  private final Gather gather = new Gather();

  private volatile @Nullable GrownWriter grown;

  /** 0 once all that went into the ring and the backlog is known to be read. */
  private int writesUntilLook;

  private long readAtLastStall;
  private boolean ended;
  private boolean shortOfMemory;
  private volatile boolean readerDied;
  private volatile long resumeAt;
  private volatile int sendBuffer;

  /** The count of bytes sent up to which the window is known to be open. */
  private volatile long windowEnd;

  LaneWriter(Lane lane, PeerAddress peer, Slot counters, SlotHost session) {
    super(lane, peer.flowTag());
    this.lane = lane;
    doorbells = peer.doorbells();
    slot = peer.slot();
    this.counters = counters;
    this.session = session;
    budget = session.services().budget();
    spinBudget = new WriterSpinBudget(session.services().settings().get(Setting.SPIN).toNanos());
  }

  @Override
  boolean tryWriteLong(ByteBuffer source) {
    int length = source.remaining();
    if (mayGoInline(length)) {
      try {
        return tryWriteEntries(gather.of(source), length);
      } finally {
        gather.clear();
      }
    }
    GrownWriter writer = grown;
    if (writer == null || !writer.isGrown() || bytesSent + length > windowEnd) {
      return false;
    }
    leaveInlineTier();
    try {
      return writer.tryWriteWhole(source);
    } catch (CorruptRingException e) {
      return false; // The caller turns to write, which meets the same garbage and reports it.
    }
  }

  /** Returns the bytes taken. Fewer than all means that the writer is held back. */
  long write(ByteBuffer[] sources, int offset, int count) throws CorruptRingException {
    long wanted = Buffers.remaining(sources, offset, count);
    shortOfMemory = false;
    try {
      gather.of(sources, offset);
      if (wanted == 0) {
        return 0;
      }
      if (mayGoInline(wanted) && tryWriteEntries(gather, (int) wanted)) {
        wakeReader();
        return wanted;
      }
      return writeGrown(wanted);
    } finally {
      gather.clear();
    }
  }

  private boolean mayGoInline(long length) {
    if (length > LONGEST_MESSAGE) {
      return false;
    }
    if (writesUntilLook > 0 && --writesUntilLook == 0 && bytesRead() != bytesSent) {
      writesUntilLook = WRITES_PER_LOOK;
    }
    return writesUntilLook == 0;
  }

  private void leaveInlineTier() {
    if (writesUntilLook == 0) {
      writesUntilLook = WRITES_PER_LOOK;
      dropCredit();
    }
  }

  private long writeGrown(long wanted) throws CorruptRingException {
    GrownWriter writer = grown;
    if (writer == null) {
      writer = new GrownWriter(this, lane, budget);
      grown = writer;
    }
    if (!writer.tryGrow()) {
      shortOfMemory = true;
      holdBack(-1); // Reading makes no room for this, so only leaving the lane ends the wait.
      return 0;
    }
    leaveInlineTier();
    long left = wanted;
    int sendBufferAtStart = sendBuffer;
    while (left > 0) {
      long allowed = Math.min(left, roomInWindow(left));
      if (allowed <= 0) {
        holdBack(SendWindow.resumeThreshold(windowBytes()));
        break;
      }
      boolean backlogEmpty = writer.backlog.isEmpty();
      int taken = backlogEmpty ? writer.writePacket(gather, allowed) : 0;
      if (taken == 0 && !waitedForReader(backlogEmpty)) {
        taken = writer.writeBacklog(gather, allowed);
        if (taken == 0) {
          shortOfMemory = writer.backlog.wasRefused();
          holdBack(writer.backlog.resumeThreshold());
          break;
        }
        counters.add(Counter.RING_BACKLOG_BYTES, taken);
      }
      if (taken > 0) {
        wakeReader();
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

  /** Whether a writer that left for want of a ring could have one now. */
  boolean mayReturn() {
    GrownWriter writer = grown;
    return writer == null || writer.isGrown() || budget.hasRoomFor(lane.shape().ringBytes());
  }

  /** The next bytes go through the kernel, which the reader must come and see. */
  void onLeft() {
    if (shortOfMemory) {
      counters.add(Counter.RING_KERNEL_RETURNS, 1);
    }
    shortOfMemory = false;
    resumeAt = 0;
    wakeReader();
  }

  /** Keeps a flowing stream in the ring, and lets it find its way back from the backlog. */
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

  private void wakeReader() {
    VarHandle.fullFence();
    if (isPeerArmed()) {
      wakePeer();
    }
  }

  @Override
  public void wakePeer() {
    if (ArmWord.ring(headerAddress + Lane.DATA_ARM, doorbells, slot)) {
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

  /** Another thread may ask, and take the answer as a hint. */
  boolean isGrown() {
    GrownWriter writer = grown;
    return writer != null && writer.isGrown();
  }

  /**
   * Shrinks a lane whose ring and backlog are drained, and have carried little since the last call.
   */
  void trim() throws CorruptRingException {
    GrownWriter writer = grown;
    if (writer != null
        && writer.trim()
        && (areLaterTiersRead() || hasReaderGone())
        && session.takeTurnToTrim()) {
      writer.shrink();
      writesUntilLook = 0;
    }
  }

  /** Inline entries may wait meanwhile: a busy lane is seldom without one. */
  private boolean areLaterTiersRead() {
    return writesUntilLook == 0 || bytesRead() == bytesSent;
  }

  /** One whose link is merely broken may still take what has arrived. */
  private boolean hasReaderGone() {
    int state = readerState();
    return state == Lane.CLOSED || state == Lane.RESET || readerDied;
  }

  void onReaderDied() {
    readerDied = true;
  }

  /** For a lane that will carry no more. Returns false while it has pages that may yet be read. */
  boolean tryDiscardAll() {
    GrownWriter writer = grown;
    if (writer != null && writer.isGrown()) {
      if (undeliveredBytes() > 0 && !hasReaderGone()) {
        return false;
      }
      writer.shrink();
    }
    return true;
  }

  void releaseBudget() {
    GrownWriter writer = grown;
    if (writer != null) {
      writer.releaseBudget();
    }
  }
}
