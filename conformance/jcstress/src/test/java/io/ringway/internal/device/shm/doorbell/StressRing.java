package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** The smallest striding ring, behind one cache line that a case may use for an arm word. */
public final class StressRing {
  private static final RingLayout LAYOUT = new RingLayout(128, new RingGeometry(64, 2, 4, 8));
  public static final Slot COUNTERS = counters();

  final ByteBuffer memory = ByteBuffer.allocateDirect(LAYOUT.end());
  final CqManager reader = CqManager.open(memory, LAYOUT, COUNTERS);
  private final RingWriter writer = new RingWriter(memory, LAYOUT);

  void send(int length, int value) {
    try {
      memory.putInt(writer.claim(length), value);
      writer.commit(length, 1);
    } catch (CorruptRingException e) {
      throw new AssertionError(e);
    }
  }

  boolean poll() {
    try {
      return reader.poll();
    } catch (CorruptRingException e) {
      throw new AssertionError(e);
    }
  }

  private static Slot counters() {
    Stats stats = Stats.inMemory(1);
    InetSocketAddress address = new InetSocketAddress(1);
    return stats.openRing(
        stats.openSocket(Protocol.TCP, SocketState.CONNECTED, address, address, Reason.NONE), "");
  }
}
