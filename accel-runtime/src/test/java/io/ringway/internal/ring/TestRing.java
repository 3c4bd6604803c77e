package io.ringway.internal.ring;

import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Both ends of a ring, over real memory. */
final class TestRing {
  static final RingGeometry STRIDING = new RingGeometry(64, 8, 4, 16);
  static final RingGeometry REGULAR = RingGeometry.regular(512, 8, 16);
  static final int FLOW_TAG = 0xABCDEF;

  final RingLayout layout;
  final ByteBuffer memory;
  final Slot counters;
  final CqManager reader;
  final RingWriter writer;

  TestRing(RingGeometry geometry) {
    this(geometry, newCounters());
  }

  TestRing(RingGeometry geometry, Slot counters) {
    this.counters = counters;
    layout = new RingLayout(0, geometry);
    memory = ByteBuffer.allocateDirect(layout.end()).order(ByteOrder.nativeOrder());
    reader = CqManager.open(memory, layout, counters);
    writer = new RingWriter(memory, layout);
  }

  static Slot newCounters() {
    Stats stats = Stats.inMemory(1);
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    return stats.openRing(
        stats.openSocket(Protocol.TCP, SocketState.CONNECTED, address, address, Reason.NONE),
        "test");
  }

  boolean send(byte[] payload) throws CorruptRingException {
    return send(payload, FLOW_TAG);
  }

  boolean send(byte[] payload, int flowTag) throws CorruptRingException {
    int offset = writer.claim(payload.length);
    if (offset == RingWriter.FULL) {
      return false;
    }
    memory.put(offset, payload);
    writer.commit(payload.length, flowTag);
    return true;
  }

  /** The next packet, or null. */
  byte[] receive() throws CorruptRingException {
    if (!reader.poll()) {
      return null;
    }
    byte[] payload = new byte[reader.packetLength()];
    memory.get(reader.packetOffset(), payload);
    reader.release();
    return payload;
  }

  /** A big-endian view of one completion entry. */
  ByteBuffer entry(int index) {
    return memory.slice(layout.cqOffset() + index * Cqe.BYTES, Cqe.BYTES);
  }
}
