package io.ringway.internal.device.ucx;

import java.util.List;

/**
 * What two processes say over UCX, in little-endian order. The UCX tag is the sender's process id.
 *
 * <pre>
 *  0  the receiver's link id, whose low byte is free for the kind
 *  8  DATA: the bytes      any other kind: first value
 * 16                                       second value
 * </pre>
 */
final class Message {
  static final int HEADER_BYTES = 8;
  static final int FIRST_VALUE = HEADER_BYTES;
  static final int SECOND_VALUE = FIRST_VALUE + Long.BYTES;
  static final int NOTICE_BYTES = SECOND_VALUE + Long.BYTES;
  static final int MAX_BYTES = 32 * 1024;
  static final int MAX_PAYLOAD = MAX_BYTES - HEADER_BYTES;
  static final long KIND_MASK = 0xff;

  static final int DATA = 0;

  /** For no link: the sender lives. It carries the sender's session number, as OPEN does. */
  static final int HEARTBEAT = 1;

  /** The sender has checked the receiver's proof, and the fabric works in this direction. */
  static final int OPEN = 2;

  /** The sender gave up after its OPEN, and stays on the kernel. */
  static final int DECLINE = 3;

  static final int INVITE = 4;

  /** The count of kernel bytes, {@code Link.NEVER} or {@code Link.PASSED}. */
  static final int ANNOUNCE = 5;

  /** The offset up to which the receiver may send, and the offset that the program has read. */
  static final int CREDIT = 6;

  /** 1 if the sender reads urgent bytes in line. */
  static final int URGENT_INLINE = 7;

  /** The sender reads no more: the code for the receiver's writes. */
  static final int STOP = 8;

  /** The sender writes no more: the code for the receiver's reads, and the stream's length. */
  static final int END = 9;

  /** The END has arrived, and so has every byte before it. */
  static final int END_RECEIVED = 10;

  static final int ABORT = 11;

  /** The sender's stream has the link, and from now on announces before it ends its output. */
  static final int ATTACHED = 12;

  /** The announced count has arrived, and bounds every read from the kernel that is under way. */
  static final int BOUNDED = 13;

  /** The sender goes on through the kernel: the count of all that it has written to the link. */
  static final int LEAVE = 14;

  /** 1 while the sender wants the receiver's output on the kernel. */
  static final int HOLD = 15;

  /** The sender's kernel connection has been reset, so no hold can send bytes through it. */
  static final int KERNEL_LOST = 16;

  private static final List<String> NAMES =
      List.of(
          "data",
          "heartbeat",
          "open",
          "decline",
          "invite",
          "announce",
          "credit",
          "urgent_inline",
          "stop",
          "end",
          "end_received",
          "abort",
          "attached",
          "bounded",
          "leave",
          "hold",
          "kernel_lost");

  private Message() {}

  static String nameOf(int kind) {
    return kind < NAMES.size() ? NAMES.get(kind) : "unknown(" + kind + ")";
  }
}
