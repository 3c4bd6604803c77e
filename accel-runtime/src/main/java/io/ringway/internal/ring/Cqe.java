package io.ringway.internal.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A completion queue entry: 64 bytes, big-endian, with its fields where mlx5 hardware has them.
 *
 * <pre>
 * 44  byte count   regular: the length
 *                  striding: filler (31), strides (29:16), length (15:0)
 * 55  syndrome     why an entry with an error opcode failed
 * 56  flow word    drops since the last entry (31:24), flow tag (23:0)
 * 60  WQE counter  low 16 bits of the buffer's position in the RQ
 * 62  flags        more (0): the next packet continues this datagram
 * 63  opcode (7:4), owner (0)
 * </pre>
 *
 * Bytes 56 to 63 are the <em>tail</em>. One release store of it publishes the entry and its
 * payload. The owner bit is 1 on the first lap and flips with each lap, and opcode 0 is never
 * ready, so that zeroed memory is an empty queue on any lap.
 */
public final class Cqe {
  public static final int BYTES = 64;
  public static final int BYTE_COUNT_OFFSET = 44;
  public static final int SYNDROME_OFFSET = 55;
  public static final int TAIL_OFFSET = 56;

  public static final int OPCODE_UNWRITTEN = 0;
  public static final int OPCODE_RECEIVE = 2;
  public static final int OPCODE_SEND_ERROR = 13;
  public static final int OPCODE_RECEIVE_ERROR = 14;
  public static final int OPCODE_INVALID = 15;

  /** The request was given back unused, as happens when a queue is torn down. */
  public static final int SYNDROME_FLUSHED = 5;

  public static final int MAX_DROPS = 0xFF;
  public static final int MAX_FLOW_TAG = 0xFF_FFFF;

  /** In the tail. */
  static final long MORE = 1 << 8;

  private static final int FILLER = 1 << 31;
  private static final VarHandle INT =
      MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Cqe() {}

  static void publish(ByteBuffer memory, int entry, int byteCount, long tail) {
    INT.set(memory, entry + BYTE_COUNT_OFFSET, byteCount);
    LONG.setRelease(memory, entry + TAIL_OFFSET, tail);
  }

  static long tailAcquire(ByteBuffer memory, int entry) {
    return (long) LONG.getAcquire(memory, entry + TAIL_OFFSET);
  }

  static int byteCount(ByteBuffer memory, int entry) {
    return (int) INT.getOpaque(memory, entry + BYTE_COUNT_OFFSET);
  }

  static long tail(int drops, int flowTag, long rqPosition, int owner) {
    long flowWord = (long) drops << 24 | flowTag;
    return flowWord << 32 | (rqPosition & 0xFFFF) << 16 | OPCODE_RECEIVE << 4 | owner;
  }

  /** The owner bit that marks the entry at this position as ready. */
  static int ownerAt(long position, int cqDepth) {
    return Long.signum(~position & cqDepth);
  }

  static boolean isReady(long tail, int owner) {
    int opcode = opcode(tail);
    return (tail & 1) == owner && opcode != OPCODE_UNWRITTEN && opcode != OPCODE_INVALID;
  }

  static int opcode(long tail) {
    return (int) tail >>> 4 & 0xF;
  }

  static boolean isError(long tail) {
    return opcode(tail) == OPCODE_SEND_ERROR || opcode(tail) == OPCODE_RECEIVE_ERROR;
  }

  static int syndrome(ByteBuffer memory, int entry) {
    return Byte.toUnsignedInt(memory.get(entry + SYNDROME_OFFSET));
  }

  static int wqeCounter(long tail) {
    return (int) tail >>> 16;
  }

  static int flowTag(long tail) {
    return (int) (tail >>> 32) & MAX_FLOW_TAG;
  }

  static int drops(long tail) {
    return (int) (tail >>> 56);
  }

  static int stridingByteCount(int strides, int length) {
    return strides << 16 | length;
  }

  static int fillerByteCount(int strides) {
    return FILLER | strides << 16;
  }

  static boolean isFiller(int byteCount) {
    return (byteCount & FILLER) != 0;
  }

  static int strides(int byteCount) {
    return byteCount >>> 16 & 0x3FFF;
  }

  static int stridingLength(int byteCount) {
    return byteCount & 0xFFFF;
  }
}
