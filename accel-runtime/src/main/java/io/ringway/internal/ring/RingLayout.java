package io.ringway.internal.ring;

/**
 * Where the parts of one ring lie. Zeroed memory is an empty ring, so no page is touched before it
 * carries traffic.
 *
 * <pre>
 * start + 0    CQEs consumed   long  reader; release, after the packet is copied out
 *       + 8    buffers posted  long  reader; release, after the RQ entries
 *       + 128  packets dropped long  writer
 *       + 256  RQ: an int for each posted buffer, its number; reader
 *              CQ: 64-byte entries; writer (see {@link Cqe})
 *              buffers, from a page boundary; writer
 * </pre>
 */
public record RingLayout(int start, RingGeometry geometry) {
  public static final int PAGE_BYTES = 4096;

  /** Two cache lines, because processors fetch them in pairs. */
  public static final int APART_BYTES = 128;

  public int consumedOffset() {
    return start;
  }

  public int postedOffset() {
    return consumedOffset() + Long.BYTES;
  }

  public int droppedOffset() {
    return start + APART_BYTES;
  }

  public int rqOffset() {
    return droppedOffset() + APART_BYTES;
  }

  public int cqOffset() {
    return align(rqOffset() + geometry.rqDepth() * Integer.BYTES, APART_BYTES);
  }

  public int buffersOffset() {
    return align(cqOffset() + geometry.cqDepth() * Cqe.BYTES, PAGE_BYTES);
  }

  public int end() {
    return buffersOffset() + geometry.rqDepth() * geometry.bufferBytes();
  }

  public static int align(int offset, int powerOfTwo) {
    return (offset + powerOfTwo - 1) & -powerOfTwo;
  }
}
