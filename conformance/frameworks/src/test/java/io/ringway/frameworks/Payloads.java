package io.ringway.frameworks;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Numbered messages that any process can make again, and so check. */
final class Payloads {
  private Payloads() {}

  static byte[] make(long number, int size) {
    byte[] payload = new byte[size];
    new SplittableRandom(number).nextBytes(payload);
    return payload;
  }

  static void check(long number, int size, byte[] received) {
    int mismatch = Arrays.mismatch(make(number, size), received);
    if (mismatch >= 0) {
      throw new AssertionError(
          "message %d of %d bytes came as %d bytes, differing from offset %d"
              .formatted(number, size, received.length, mismatch));
    }
  }
}
