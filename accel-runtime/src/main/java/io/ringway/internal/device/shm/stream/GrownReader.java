package io.ringway.internal.device.shm.stream;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** Turns the ring and the backlog of a lane that has grown into a byte stream. */
final class GrownReader {
  private final ByteBuffer memory;
  private final int flowTag;
  private final CqManager cq;
  private final BacklogReader backlog;

  private int packetBytesRead;

  GrownReader(Lane lane, int flowTag, Slot counters) {
    this.flowTag = flowTag;
    memory = lane.place().extents().buffer();
    cq = CqManager.open(memory, lane.ring(), counters);
    backlog = new BacklogReader(lane);
  }

  /** Any thread may ask. */
  boolean hasBytes() {
    return cq.hasPacket() || backlog.size() != 0;
  }

  /** Returns the bytes copied, and leaves the target's position to the caller. */
  int read(ByteBuffer target) throws CorruptRingException {
    int start = target.position();
    int room = target.remaining();
    int copied = cq.takeWhole(flowTag, target, start, room);
    if (!cq.isEmpty() || backlog.size() != 0) {
      copied += readRest(target, start + copied, room - copied);
    }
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
}
