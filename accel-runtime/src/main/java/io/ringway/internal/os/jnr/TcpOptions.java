package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;

import io.ringway.internal.os.Linux;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads the options of tcp(7) that identify a connection. */
final class TcpOptions {
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_INFO = 11;
  private static final int TCP_TIMESTAMP = 24;
  private static final int TCP_SAVED_SYN = 28;

  /** More than the longest IP and TCP headers without extensions. */
  private static final int SYN_BYTES = 512;

  // Offsets in struct tcp_info, which has reached this far since Linux 4.19.
  private static final int STATE = 0;
  private static final int OPTIONS = 5;
  private static final int BYTES_ACKED = 120;
  private static final int BYTES_RECEIVED = 128;
  private static final int BYTES_SENT = 200;
  private static final int INFO_BYTES = BYTES_SENT + Long.BYTES;

  private static final int ESTABLISHED = 1;
  private static final int HAS_TIMESTAMPS = 1;

  private TcpOptions() {}

  static Linux.@Nullable TcpCounts countsIfEstablishedWithTimestamps(int fd) {
    ByteBuffer info = read(fd, TCP_INFO, INFO_BYTES);
    return info.limit() == INFO_BYTES
            && info.get(STATE) == ESTABLISHED
            && (info.get(OPTIONS) & HAS_TIMESTAMPS) != 0
        ? new Linux.TcpCounts(
            info.getLong(BYTES_ACKED), info.getLong(BYTES_RECEIVED), info.getLong(BYTES_SENT))
        : null;
  }

  static OptionalInt timestampNow(int fd) {
    ByteBuffer value = read(fd, TCP_TIMESTAMP, Integer.BYTES);
    return value.hasRemaining() ? OptionalInt.of(value.getInt(0)) : OptionalInt.empty();
  }

  static byte[] takeSavedSyn(int fd) {
    ByteBuffer syn = read(fd, TCP_SAVED_SYN, SYN_BYTES);
    return Arrays.copyOf(Block.arrayOf(syn), syn.limit());
  }

  /** Empty if the call fails. */
  private static ByteBuffer read(int fd, int option, int mostBytes) {
    ByteBuffer value = Block.struct(mostBytes);
    int[] length = {mostBytes};
    return value.limit(
        C.getsockopt(fd, IPPROTO_TCP, option, Block.arrayOf(value), length) == 0 ? length[0] : 0);
  }
}
