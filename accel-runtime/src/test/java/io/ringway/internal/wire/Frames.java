package io.ringway.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Frames for tests, with a checksum written apart from the product's. */
final class Frames {
  static final int SOURCE = 0xC0A8_0001;
  static final int DESTINATION = 0xC0A8_00C7;
  static final int IP = 14;
  static final int UDP = 34;

  private Frames() {}

  static byte[] plain(byte[] payload) {
    return from(SOURCE, payload);
  }

  static byte[] from(int source, byte[] payload) {
    ByteBuffer frame = ByteBuffer.allocate(42 + payload.length).put(42, payload);
    new Envelope(0x0200_0000_0001L, 0x0200_0000_0002L, source, DESTINATION, 50_000, 0x10, 64)
        .seal(frame, 0, 53, payload.length, 7);
    return frame.array();
  }

  static byte[] insert(byte[] frame, int at, byte[] more) {
    ByteBuffer longer = ByteBuffer.allocate(frame.length + more.length);
    return longer.put(frame, 0, at).put(more).put(frame, at, frame.length - at).array();
  }

  static byte[] withHalf(byte[] frame, int at, int value) {
    return ByteBuffer.wrap(frame.clone()).putShort(at, (short) value).array();
  }

  static byte[] withIpChecksum(byte[] frame) {
    byte[] cleared = withHalf(frame, IP + 10, 0);
    return withHalf(
        frame, IP + 10, ~sum(Arrays.copyOfRange(cleared, IP, IP + 4 * (frame[IP] & 15))));
  }

  static byte[] pseudoHeader(byte[] frame) {
    return ByteBuffer.allocate(12)
        .put(frame, IP + 12, 8)
        .putShort((short) 17)
        .put(frame, UDP + 4, 2)
        .array();
  }

  static int sum(byte[] bytes) {
    int sum = 0;
    for (int i = 0; i < bytes.length; i++) {
      sum += Byte.toUnsignedInt(bytes[i]) << (i % 2 == 0 ? 8 : 0);
      sum = sum > 0xFFFF ? sum - 0xFFFF : sum;
    }
    return sum;
  }
}
