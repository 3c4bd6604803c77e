package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** Turns one lane's packets and backlog into a byte stream. One thread at a time reads. */
final class LaneReader {
  private static final long CANARY_VALUE = 0x52696E67776179L;

  private final ByteBuffer memory;
  private final int header;
  private final int flowTag;
  private final CqManager cq;
  private final BacklogReader backlog;
  private final ArmWord spaceArm;
  private final PeerAddress peer;
  private final Slot counters;

  private int packetBytesRead;
  private long bytesRead;

  LaneReader(
      ByteBuffer memory,
      Lane lane,
      int flowTag,
      ArmWord spaceArm,
      PeerAddress peer,
      Slot counters) {
    this.memory = memory;
    this.flowTag = flowTag;
    this.spaceArm = spaceArm;
    this.peer = peer;
    this.counters = counters;
    header = lane.start();
    cq = CqManager.open(memory, lane.ring(), counters);
    backlog = new BacklogReader(memory, lane);
    Ordered.putLongRelease(memory, header + Lane.CANARY, CANARY_VALUE);
  }

  /** See {@link Link#warm}. */
  long warm() {
    return cq.warm() + memory.get(header + Lane.BYTES_READ) + spaceArm.warm() + backlog.size();
  }

  /** Returns the bytes copied, which is 0 if none wait. */
  int read(ByteBuffer target) throws CorruptRingException {
    int start = target.position();
    int room = target.remaining();
    int copied = cq.takeWhole(flowTag, target, start, room);
    if (!cq.isEmpty() || backlog.size() != 0) {
      copied += readRest(target, start + copied, room - copied);
    }
    if (copied == 0) {
      cq.lookAhead();
      return 0;
    }
    target.position(start + copied);
    publishProgress(copied);
    return copied;
  }

  private int readRest(ByteBuffer target, int start, int room) throws CorruptRingException {
    int copied = 0;
    while (copied < room) {
      if (cq.poll()) {
        copied += readPacket(target, start + copied, room - copied);
        continue;
      }
      long waiting = backlog.size();
      if (waiting == 0) {
        break;
      }
      // Packets published before those bytes are sure to be visible only now.
      if (!cq.poll()) {
        copied += backlog.read(waiting, target, start + copied, room - copied);
      }
    }
    return copied;
  }

  private int readPacket(ByteBuffer target, int offset, int room) throws CorruptRingException {
    if (cq.flowTag() != flowTag) {
      throw cq.blame(new CorruptRingException("flow tag", cq.flowTag()));
    }
    int left = cq.packetLength() - packetBytesRead;
    if (left == 0) {
      throw cq.blame(new CorruptRingException("packet length", 0));
    }
    int length = Math.min(left, room);
    target.put(offset, memory, cq.packetOffset() + packetBytesRead, length);
    if (length == left) {
      packetBytesRead = 0;
      cq.release();
    } else {
      packetBytesRead += length;
    }
    return length;
  }

  private void publishProgress(int copied) {
    bytesRead += copied;
    Ordered.putLongRelease(memory, header + Lane.BYTES_READ, bytesRead);
    if (spaceArm.isArmedAfterFence()
        && bytesRead >= Ordered.getLongAcquire(memory, header + Lane.RESUME_AT)
        && peer.ring(spaceArm)) {
      counters.add(Counter.RING_SPACE_DOORBELLS, 1);
    }
  }

  /** The end word: 0 while the writer has not ended. Any thread may ask. */
  long end() {
    return Ordered.getLongAcquire(memory, header + Lane.END);
  }

  /** What a read returns for this end word, once nothing is left to read. */
  int codeFor(long end) throws CorruptRingException {
    int state = (int) end & ((1 << Lane.STATE_BITS) - 1);
    if (state == Lane.BROKEN) {
      return Link.BROKEN;
    }
    if (state == Lane.OPEN || end >>> Lane.STATE_BITS != bytesRead) {
      throw new CorruptRingException("end word", end);
    }
    return state == Lane.CLOSED ? Link.ENDED : Link.RESET;
  }

  /** Any thread may ask. */
  boolean isReadable() {
    return cq.hasPacket() || backlog.size() != 0 || end() != 0;
  }

  /** Any thread may ask. */
  long unreadBytes() {
    long read = Ordered.getLongAcquire(memory, header + Lane.BYTES_READ);
    return Math.max(0, Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT) - read);
  }

  /** Changes whenever either side moves. Any thread may ask. */
  long activity() {
    return Ordered.getLongAcquire(memory, header + Lane.BYTES_READ)
        + Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT);
  }

  boolean isHeaderIntact() {
    return Ordered.getLongAcquire(memory, header + Lane.CANARY) == CANARY_VALUE;
  }

  void reportKernelBytesRead(long total) {
    Ordered.putLongRelease(memory, header + Lane.KERNEL_BYTES_READ, total);
  }

  void setReceiveBuffer(int bytes) {
    Ordered.putIntRelease(memory, header + Lane.RECEIVE_BUFFER, bytes);
  }

  void setUrgentInline(boolean inline) {
    Ordered.putIntRelease(memory, header + Lane.URGENT_INLINE, inline ? 1 : 0);
  }

  /** Tells the writer that nobody reads any more, and why. */
  void stop(int state) {
    Ordered.putIntRelease(memory, header + Lane.READER_STATE, state);
    wakeWriter();
  }

  void wakeWriter() {
    if (spaceArm.isArmedAfterFence()) {
      peer.ring(spaceArm);
    }
  }
}
