package io.ringway.internal.wire;

import java.nio.ByteBuffer;

/** Jazzer's input is a frame, tried as it is and as changes to a correct one. */
public final class FrameFuzzTarget {
  private FrameFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    parse(input);
    byte[] frame = Frames.plain(new byte[20]);
    for (int i = 0; i + 1 < input.length && i < 8; i += 2) {
      frame[Byte.toUnsignedInt(input[i]) % frame.length] = input[i + 1];
    }
    parse(frame);
    parse(Frames.withIpChecksum(frame));
  }

  /** The buffer ends where the frame does, so a read beyond it throws. */
  private static void parse(byte[] frame) {
    FrameParser parser = new FrameParser(true);
    if (parser.parse(ByteBuffer.wrap(frame), 0, frame.length) == Verdict.DATAGRAM
        && (parser.payloadOffset() < Headers.PLAIN_BYTES
            || parser.payloadLength() < 0
            || parser.payloadOffset() + parser.payloadLength() > frame.length)) {
      throw new AssertionError("the payload lies outside the frame");
    }
  }
}
