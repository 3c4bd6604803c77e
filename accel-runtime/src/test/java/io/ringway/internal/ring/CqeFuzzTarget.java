package io.ringway.internal.ring;

import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** Jazzer's input is a script of sends, receives and scribbles on a ring's control words. */
public final class CqeFuzzTarget {
  private static final Slot COUNTERS = TestRing.newCounters();

  private CqeFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    for (RingGeometry geometry : new RingGeometry[] {TestRing.STRIDING, TestRing.REGULAR}) {
      try {
        play(new TestRing(geometry, COUNTERS), ByteBuffer.wrap(input));
      } catch (CorruptRingException theOnlyFailureAllowed) {
        // The link would be reset here.
      }
    }
  }

  private static void play(TestRing ring, ByteBuffer script) throws CorruptRingException {
    while (script.remaining() >= 4) {
      int action = (script.get() & 0xFF) % 5;
      int number = Short.toUnsignedInt(script.getShort());
      byte value = script.get();
      switch (action) {
        case 0 -> {
          int length = number % 513;
          int offset = ring.writer.claim(length);
          if (offset != RingWriter.FULL) {
            requireInBuffers(ring, offset, length);
            ring.writer.commit(length, 1);
          }
        }
        case 1 -> {
          if (ring.reader.poll()) {
            requireInBuffers(ring, ring.reader.packetOffset(), ring.reader.packetLength());
            ring.reader.release();
          }
        }
        case 4 -> {
          int room = number % 1024;
          if (ring.reader.takeWhole(1, ByteBuffer.allocate(room), 0, room) > 512) {
            throw new AssertionError("a packet was longer than a buffer");
          }
        }
        case 2 -> ring.entry(number % 16).put(44 + number / 16 % 20, value);
        default -> ring.memory.put(number % ring.layout.cqOffset(), value);
      }
    }
  }

  private static void requireInBuffers(TestRing ring, int offset, int length) {
    if (offset < ring.layout.buffersOffset() || length < 0 || offset + length > ring.layout.end()) {
      throw new AssertionError(length + " bytes at " + offset + " lie outside the buffers");
    }
  }
}
