package io.ringway.internal.device.shm.stream;

import static io.ringway.internal.ring.RingWriter.FULL;

import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Cqe;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.service.MemoryBudget;
import java.nio.ByteBuffer;

/** The writer's end of a lane's ring and backlog, and the memory that those take. */
final class GrownWriter {
  /** Short enough that the reader copies one packet out while the next is copied in. */
  private static final int PACKET_BYTES = 16 * 1024;

  /** A lane that is still in use, and has touched no more than this, keeps its pages. */
  private static final int KEPT_BYTES = 12 * 1024;

  /** Above this in a second, giving pages back and faulting them in again would show. */
  private static final int TRICKLE_BYTES = 64 * 1024;

  final BacklogWriter backlog;

  private final InlineWriter lane;
  private final Mapping extents;
  private final RingLayout layout;
  private final RingWriter ring;
  private final MemoryBudget budget;
  private final int ringBytes;
  private final int maxPacketBytes;
  private final int bytesTouchedPerPacket;

  private volatile int reserved;
  private boolean shown;
  private long touched;
  private long touchedAtLastTrim;

  GrownWriter(InlineWriter writer, Lane lane, MemoryBudget budget) {
    this.lane = writer;
    this.budget = budget;
    extents = lane.place().extents();
    layout = lane.ring();
    ring = new RingWriter(extents.buffer(), layout);
    backlog = new BacklogWriter(lane, budget);
    ringBytes = lane.shape().ringBytes();
    maxPacketBytes = Math.min(PACKET_BYTES, layout.geometry().maxPacketBytes());
    bytesTouchedPerPacket = Cqe.BYTES + layout.geometry().strideBytes();
  }

  /** Any thread may ask, and take the answer as a hint. */
  boolean isGrown() {
    return reserved == ringBytes;
  }

  /** Returns false if the budget has no room for the ring. */
  boolean tryGrow() {
    if (isGrown()) {
      return true;
    }
    if (!budget.tryReserve(ringBytes - reserved)) {
      return false;
    }
    if (reserved == 0) {
      ring.postFirstBuffers();
    }
    reserved = ringBytes;
    return true;
  }

  /** Sends the whole buffer as one packet, or returns false having sent nothing. */
  boolean tryWriteWhole(ByteBuffer source) throws CorruptRingException {
    int length = source.remaining();
    int offset = length <= maxPacketBytes && backlog.isEmpty() ? ring.claim(length) : FULL;
    if (offset == FULL) {
      return false;
    }
    int position = source.position();
    extents.buffer().put(offset, source, position, length);
    source.position(position + length);
    commitPacket(length);
    return true;
  }

  /** Returns the bytes taken, which is 0 if the ring is full. The backlog must be empty. */
  int writePacket(Gather sources, long left) throws CorruptRingException {
    int length = (int) Math.min(left, maxPacketBytes);
    if (left > maxPacketBytes && ring.bytesLeftInBuffer() > 0) {
      // This write is cut up anyway, so cut it where no filler is needed.
      length = Math.min(length, ring.bytesLeftInBuffer());
    }
    int offset = ring.claim(length);
    if (offset == FULL) {
      return 0;
    }
    sources.copyTo(extents.buffer(), offset, length);
    commitPacket(length);
    return length;
  }

  private void commitPacket(int length) {
    lane.countSent(length);
    touched += length + bytesTouchedPerPacket;
    ring.commit(length, lane.flowTag);
    if (!shown) {
      show(true);
    }
  }

  int writeBacklog(Gather sources, long left) throws CorruptRingException {
    int length = backlog.claim(left);
    if (length > 0) {
      sources.copyTo(extents.buffer(), backlog.claimedOffset(), length);
      lane.countSent(length);
      touched += length;
      backlog.commit(length);
    }
    return length;
  }

  private void show(boolean grown) {
    shown = grown;
    Ordered.putIntRelease(lane.memory, lane.header + Lane.GROWN, grown ? 1 : 0);
  }

  /** Once a second. Trims the backlog, and returns whether the ring is little used too. */
  boolean trim() throws CorruptRingException {
    backlog.trim();
    long lately = touched - touchedAtLastTrim;
    touchedAtLastTrim = touched;
    return isGrown() && (lately == 0 || (lately < TRICKLE_BYTES && touched > KEPT_BYTES));
  }

  /** For a lane with nothing left to be read. The RQ stays, since both ends go on from there. */
  void shrink() {
    show(false);
    backlog.discard();
    extents.discard(layout.cqOffset(), layout.end() - layout.cqOffset());
    int kept = RingLayout.align(layout.cqOffset() - layout.start(), RingLayout.PAGE_BYTES);
    budget.release(reserved - kept);
    reserved = kept;
    touched = 0;
    touchedAtLastTrim = 0;
  }

  void releaseBudget() {
    backlog.releaseBudget();
    budget.release(reserved);
    reserved = 0;
  }
}
