package io.ringway.internal.ring;

import java.util.Locale;

/** Puts a CQE into words. */
final class CqeDecoder {
  private CqeDecoder() {}

  /** The syndromes are those of mlx5. */
  static String syndromeName(int syndrome) {
    return switch (syndrome) {
      case 0x01 -> "local_length_error";
      case 0x02 -> "local_queue_operation_error";
      case 0x04 -> "local_protection_error";
      case Cqe.SYNDROME_FLUSHED -> "flushed";
      case 0x06 -> "memory_window_bind_error";
      case 0x10 -> "bad_response";
      case 0x11 -> "local_access_error";
      case 0x12 -> "remote_invalid_request";
      case 0x13 -> "remote_access_error";
      case 0x14 -> "remote_operation_error";
      case 0x15 -> "transport_retries_exceeded";
      case 0x16 -> "receiver_not_ready";
      case 0x22 -> "remote_aborted";
      default -> String.format(Locale.ROOT, "unknown_syndrome_0x%02x", syndrome);
    };
  }

  static String describe(int index, long tail, int byteCount, int syndrome, boolean striding) {
    return String.format(
        Locale.ROOT,
        "index=%d opcode=%s owner=%d wqe_counter=%d flow_tag=%d drops=%d %s",
        index,
        opcodeName(Cqe.opcode(tail)),
        tail & 1,
        Cqe.wqeCounter(tail),
        Cqe.flowTag(tail),
        Cqe.drops(tail),
        Cqe.isError(tail)
            ? String.format(Locale.ROOT, "syndrome=0x%02x", syndrome)
            : size(byteCount, striding));
  }

  private static String opcodeName(int opcode) {
    return switch (opcode) {
      case Cqe.OPCODE_RECEIVE -> "receive";
      case Cqe.OPCODE_SEND_ERROR -> "send_error";
      case Cqe.OPCODE_RECEIVE_ERROR -> "receive_error";
      default -> Integer.toString(opcode);
    };
  }

  private static String size(int byteCount, boolean striding) {
    if (!striding) {
      return "length=" + Integer.toUnsignedString(byteCount);
    }
    return "strides="
        + Cqe.strides(byteCount)
        + (Cqe.isFiller(byteCount) ? " filler" : " length=" + Cqe.stridingLength(byteCount));
  }
}
