package io.ringway.internal.ring;

/**
 * The shape of one ring, which its reader chooses. A regular RQ has buffers of one stride.
 *
 * @param rqDepth buffers in the receive queue
 * @param cqDepth entries in the completion queue
 */
public record RingGeometry(int strideBytes, int stridesPerBuffer, int rqDepth, int cqDepth) {
  /** The largest power of two that a CQE's 16 bits of length can hold. */
  public static final int MAX_PACKET_BYTES = 32 * 1024;

  public static final int MAX_DEPTH = 65_536;

  private static final int MAX_STRIDES = 8192;
  private static final long MAX_BUFFER_AREA_BYTES = 256L << 20;

  /** Refuses a shape that is out of range, since it may come from a peer. */
  public RingGeometry {
    requirePowerOfTwo("stride size", strideBytes, 64, MAX_PACKET_BYTES);
    requirePowerOfTwo("stride count", stridesPerBuffer, 1, MAX_STRIDES);
    requirePowerOfTwo("RQ depth", rqDepth, 4, MAX_DEPTH);
    requirePowerOfTwo("CQ depth", cqDepth, 8, MAX_DEPTH);
    long bytes = (long) strideBytes * stridesPerBuffer * rqDepth;
    if (bytes > MAX_BUFFER_AREA_BYTES) {
      throw new IllegalArgumentException("a ring of " + bytes + " bytes is over 256 MiB");
    }
  }

  public static RingGeometry regular(int bufferBytes, int rqDepth, int cqDepth) {
    return new RingGeometry(bufferBytes, 1, rqDepth, cqDepth);
  }

  public boolean isStriding() {
    return stridesPerBuffer > 1;
  }

  public int bufferBytes() {
    return strideBytes * stridesPerBuffer;
  }

  public int maxPacketBytes() {
    return Math.min(bufferBytes(), MAX_PACKET_BYTES);
  }

  /** Throws IllegalArgumentException unless the value is a power of two within the bounds. */
  public static void requirePowerOfTwo(String name, int value, int min, int max) {
    if (value < min || value > max || Integer.bitCount(value) != 1) {
      throw new IllegalArgumentException(
          name + " " + value + " is not a power of two from " + min + " to " + max);
    }
  }
}
