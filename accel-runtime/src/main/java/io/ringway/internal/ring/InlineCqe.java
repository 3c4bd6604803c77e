package io.ringway.internal.ring;

/**
 * A completion of 128 bytes that carries its own payload, as mlx5's inline scatter does. It needs
 * no receive buffer, and a short packet crosses between cores in the cache line that is polled.
 *
 * <pre>
 *   0  payload      up to 120 bytes, which end where the tail begins
 * 120  flow word    as in {@link Cqe}, with no drops
 * 124  counter      low 16 bits of the entry's position in its queue
 * 126  length       1 to 120
 * 127  opcode (7:4), inline (3)
 * </pre>
 *
 * The reader knows all of the next tail but its length, so the counter does the owner bit's work.
 */
public final class InlineCqe {
  public static final int BYTES = 128;
  public static final int PAYLOAD_BYTES = BYTES - Long.BYTES;

  private static final int INLINE = 1 << 3;
  private static final int LENGTH_SHIFT = 8;
  private static final long LENGTH_MASK = 0xFF << LENGTH_SHIFT;

  private InlineCqe() {}

  /** The tail at this position, less its length. */
  public static long stamp(int flowTag, long position) {
    return (long) flowTag << 32 | (position & 0xFFFF) << 16 | Cqe.OPCODE_RECEIVE << 4 | INLINE;
  }

  public static long tail(long stamp, int length) {
    return stamp | (long) length << LENGTH_SHIFT;
  }

  public static boolean haveSameStamp(long tail, long other) {
    return ((tail ^ other) & ~LENGTH_MASK) == 0;
  }

  /** Whether a tail is that of the entry so many positions before another's. */
  public static boolean isEarlierBy(int positions, long tail, long other) {
    return haveSameStamp(tail, stamp(Cqe.flowTag(other), Cqe.wqeCounter(other) - positions));
  }

  public static int lengthOf(long tail) {
    return (int) (tail & LENGTH_MASK) >>> LENGTH_SHIFT;
  }

  public static boolean isSound(int length) {
    return length > 0 && length <= PAYLOAD_BYTES;
  }

  public static int payloadAt(int entry, int length) {
    return entry + PAYLOAD_BYTES - length;
  }

  /** Between a tail and its word in memory. Every host that Ringway runs on is little-endian. */
  public static long swap(long tailOrWord) {
    return Long.reverseBytes(tailOrWord);
  }
}
