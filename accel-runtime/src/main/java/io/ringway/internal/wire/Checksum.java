package io.ringway.internal.wire;

import java.nio.ByteBuffer;

/** The Internet checksum (RFC 1071). Partial sums are longs, which add freely until folded. */
final class Checksum {
  /** What data and its correct checksum fold to. */
  static final int CORRECT = 0xFFFF;

  private static final long LOW_WORD = 0xFFFF_FFFFL;

  private Checksum() {}

  static long sum(ByteBuffer bytes, int offset, int length) {
    long sum = 0;
    int at = offset;
    int end = offset + length;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long words = bytes.getLong(at);
      sum += (words >>> 32) + (words & LOW_WORD);
    }
    for (; at + Short.BYTES <= end; at += Short.BYTES) {
      sum += bytes.getChar(at);
    }
    return at < end ? sum + (Byte.toUnsignedInt(bytes.get(at)) << 8) : sum;
  }

  static long pseudoHeader(int source, int destination, int udpLength) {
    return (source & LOW_WORD) + (destination & LOW_WORD) + Headers.PROTOCOL_UDP + udpLength;
  }

  static int fold(long sum) {
    long folded = sum;
    while (folded > 0xFFFF) {
      folded = (folded >>> 16) + (folded & 0xFFFF);
    }
    return (int) folded;
  }
}
