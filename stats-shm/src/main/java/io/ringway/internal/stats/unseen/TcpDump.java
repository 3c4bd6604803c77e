package io.ringway.internal.stats.unseen;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Asks sock_diag(7) for the TCP connections of one family, and reads their TCP_INFO. */
final class TcpDump implements Predicate<ByteBuffer> {
  /**
   * @param bytes what the program has written and read, as Ringway counts its own sockets
   */
  record Connection(
      long inode,
      InetSocketAddress local,
      InetSocketAddress remote,
      boolean outputShut,
      long bytes) {}

  static final int AF_INET = 2;
  static final int AF_INET6 = 10;

  private static final short SOCK_DIAG_BY_FAMILY = 20;
  private static final short NLM_F_REQUEST_AND_DUMP = 0x301;
  private static final byte IPPROTO_TCP = 6;
  private static final int INET_DIAG_INFO = 2;

  // Sets of TCP states, with a bit for each.
  private static final int ESTABLISHED = 1 << 1;
  private static final int FIN_WAIT1 = 1 << 4;
  private static final int FIN_WAIT2 = 1 << 5;
  private static final int CLOSE_WAIT = 1 << 8;
  private static final int LAST_ACK = 1 << 9;
  private static final int CLOSING = 1 << 11;
  private static final int OUTPUT_SHUT = FIN_WAIT1 | FIN_WAIT2 | LAST_ACK | CLOSING;
  private static final int INPUT_ENDED = CLOSE_WAIT | LAST_ACK | CLOSING;
  static final int CONNECTED = ESTABLISHED | OUTPUT_SHUT | INPUT_ENDED;

  // struct nlmsghdr, and inet_diag_req_v2 or inet_diag_msg behind it.
  private static final int TYPE = 4;
  private static final int HEADER_BYTES = 16;
  private static final int REQUEST_BYTES = HEADER_BYTES + 56;
  private static final int STATE = HEADER_BYTES + 1;
  private static final int LOCAL_PORT = HEADER_BYTES + 4;
  private static final int REMOTE_PORT = HEADER_BYTES + 6;
  private static final int LOCAL_HOST = HEADER_BYTES + 8;
  private static final int REMOTE_HOST = HEADER_BYTES + 24;
  private static final int UNREAD = HEADER_BYTES + 56;
  private static final int UNACKNOWLEDGED = HEADER_BYTES + 60;
  private static final int INODE = HEADER_BYTES + 68;
  private static final int ATTRIBUTES = HEADER_BYTES + 72;
  private static final int ATTRIBUTE_HEADER_BYTES = 4;

  // struct tcp_info
  private static final int BYTES_ACKED = 120;
  private static final int BYTES_RECEIVED = 128;
  private static final int BYTES_NOT_SENT = 144;
  private static final int BYTES_SENT = 200;
  private static final int BYTES_SENT_AGAIN = 208;

  private final int family;
  private final Set<Long> inodes;
  private final List<Connection> found = new ArrayList<>();
  private int errno;

  private TcpDump(int family, Set<Long> inodes) {
    this.family = family;
    this.inodes = inodes;
  }

  static List<Connection> of(DiagSocket socket, int family, Set<Long> inodes) throws IOException {
    ByteBuffer request = ByteBuffer.allocate(REQUEST_BYTES).order(ByteOrder.nativeOrder());
    request.putInt(REQUEST_BYTES).putShort(SOCK_DIAG_BY_FAMILY).putShort(NLM_F_REQUEST_AND_DUMP);
    request.position(HEADER_BYTES).put((byte) family).put(IPPROTO_TCP);
    request.put((byte) (1 << (INET_DIAG_INFO - 1))).put((byte) 0).putInt(CONNECTED);
    TcpDump dump = new TcpDump(family, inodes);
    socket.ask(request.array(), dump);
    if (dump.errno != 0) {
      throw new IOException("sock_diag failed with errno " + dump.errno);
    }
    return dump.found;
  }

  @Override
  public boolean test(ByteBuffer datagram) {
    datagram.order(ByteOrder.nativeOrder());
    for (int at = 0; at < datagram.limit(); at += align(datagram.getInt(at))) {
      ByteBuffer message = datagram.slice(at, datagram.getInt(at)).order(datagram.order());
      if (message.getShort(TYPE) != SOCK_DIAG_BY_FAMILY) {
        errno = -message.getInt(HEADER_BYTES); // NLMSG_DONE or NLMSG_ERROR
        return false;
      }
      long inode = Integer.toUnsignedLong(message.getInt(INODE));
      if (inodes.contains(inode)) {
        found.add(connection(inode, message));
      }
    }
    return true;
  }

  private Connection connection(long inode, ByteBuffer message) {
    int state = 1 << message.get(STATE);
    ByteBuffer info = info(message);
    boolean measured = info.limit() >= BYTES_RECEIVED + Long.BYTES;
    return new Connection(
        inode,
        address(message, LOCAL_HOST, LOCAL_PORT),
        address(message, REMOTE_HOST, REMOTE_PORT),
        (state & OUTPUT_SHUT) != 0,
        measured ? read(message, info, state) + written(message, info, state) : 0);
  }

  /** The peer's FIN counts as a byte received, and as unread until the program has seen it. */
  private static long read(ByteBuffer message, ByteBuffer info, int state) {
    long unread = Integer.toUnsignedLong(message.getInt(UNREAD));
    long fin = (state & INPUT_ENDED) != 0 ? 1 : 0;
    return Math.max(0, info.getLong(BYTES_RECEIVED) - Math.max(unread, fin));
  }

  private static long written(ByteBuffer message, ByteBuffer info, int state) {
    long fin = (state & OUTPUT_SHUT) != 0 ? 1 : 0;
    if (info.limit() < BYTES_SENT_AGAIN + Long.BYTES) {
      // Before Linux 4.19 there are only acknowledged bytes, one of which may be the SYN.
      long unacknowledged = Integer.toUnsignedLong(message.getInt(UNACKNOWLEDGED));
      return Math.max(0, info.getLong(BYTES_ACKED) + unacknowledged - 1 - fin);
    }
    long notSent = Math.max(0, Integer.toUnsignedLong(info.getInt(BYTES_NOT_SENT)) - fin);
    return info.getLong(BYTES_SENT) - info.getLong(BYTES_SENT_AGAIN) + notSent;
  }

  /** Empty if the message has none. */
  private static ByteBuffer info(ByteBuffer message) {
    for (int at = ATTRIBUTES; at + ATTRIBUTE_HEADER_BYTES <= message.limit(); ) {
      int length = Math.max(ATTRIBUTE_HEADER_BYTES, message.getChar(at));
      if (message.getChar(at + Short.BYTES) == INET_DIAG_INFO) {
        return message
            .slice(at + ATTRIBUTE_HEADER_BYTES, length - ATTRIBUTE_HEADER_BYTES)
            .order(message.order());
      }
      at += align(length);
    }
    return ByteBuffer.allocate(0);
  }

  private InetSocketAddress address(ByteBuffer message, int host, int port) {
    byte[] octets = new byte[family == AF_INET ? 4 : 16];
    message.get(host, octets);
    try {
      return new InetSocketAddress(
          InetAddress.getByAddress(octets),
          message.duplicate().order(ByteOrder.BIG_ENDIAN).getChar(port));
    } catch (UnknownHostException e) {
      throw new AssertionError("4 and 16 are legal lengths", e);
    }
  }

  private static int align(int length) {
    return (length + 3) & -4;
  }
}
