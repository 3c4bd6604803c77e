package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;

import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Looks up one TCP socket by its addresses, as sock_diag(7) describes. */
final class SocketDiag {
  private static final int AF_NETLINK = 16;
  private static final int SOCK_DGRAM = 2;
  private static final int NETLINK_SOCK_DIAG = 4;
  private static final short SOCK_DIAG_BY_FAMILY = 20;
  private static final short NLM_F_REQUEST = 1;
  private static final byte AF_INET = 2;
  private static final byte AF_INET6 = 10;
  private static final byte IPPROTO_TCP = 6;
  private static final byte TCP_LISTEN = 10;
  private static final int ALL_STATES = -1;
  private static final long NO_COOKIE = -1;

  private static final int HEADER_BYTES = 16;
  private static final int ADDRESS_BYTES = 16;
  private static final int REQUEST_BYTES = HEADER_BYTES + 56;
  private static final int REPLY_TYPE = 4;
  private static final int REPLY_STATE = HEADER_BYTES + 1;
  private static final int REPLY_INODE = HEADER_BYTES + 68;
  private static final int REPLY_BYTES = REPLY_INODE + Integer.BYTES;

  private SocketDiag() {}

  /** A descriptor, or -1. */
  static int open() {
    return C.socket(AF_NETLINK, SOCK_DGRAM | Native.CLOEXEC | Native.NONBLOCK, NETLINK_SOCK_DIAG);
  }

  static boolean isAccepted(InetSocketAddress local, InetSocketAddress remote) {
    if (local.isUnresolved()
        || remote.isUnresolved()
        || local.getAddress().getClass() != remote.getAddress().getClass()) {
      return false;
    }
    int fd = open();
    if (fd == -1) {
      return false;
    }
    try {
      ByteBuffer reply = ByteBuffer.allocate(REPLY_BYTES).order(ByteOrder.nativeOrder());
      // The kernel answers within the send. Finding no connection, it answers with the listener.
      return C.send(fd, request(local, remote), REQUEST_BYTES, 0) == REQUEST_BYTES
          && C.recv(fd, reply.array(), REPLY_BYTES, 0) == REPLY_BYTES
          && reply.getShort(REPLY_TYPE) == SOCK_DIAG_BY_FAMILY
          && reply.get(REPLY_STATE) != TCP_LISTEN
          && reply.getInt(REPLY_INODE) != 0;
    } finally {
      C.close(fd);
    }
  }

  /** An IPv4 request also finds a dual-stack socket that carries IPv4. */
  private static byte[] request(InetSocketAddress local, InetSocketAddress remote) {
    ByteBuffer request = ByteBuffer.allocate(REQUEST_BYTES).order(ByteOrder.nativeOrder());
    request.putInt(REQUEST_BYTES).putShort(SOCK_DIAG_BY_FAMILY).putShort(NLM_F_REQUEST);
    request.position(HEADER_BYTES);
    request.put(local.getAddress() instanceof Inet6Address ? AF_INET6 : AF_INET).put(IPPROTO_TCP);
    request.putShort((short) 0).putInt(ALL_STATES);
    request.order(ByteOrder.BIG_ENDIAN);
    request.putShort((short) local.getPort()).putShort((short) remote.getPort());
    request.order(ByteOrder.nativeOrder());
    putAddress(request, local);
    putAddress(request, remote);
    request.putInt(local.getAddress() instanceof Inet6Address v6 ? v6.getScopeId() : 0);
    return request.putLong(NO_COOKIE).array();
  }

  private static void putAddress(ByteBuffer request, InetSocketAddress address) {
    request.put(request.position(), address.getAddress().getAddress());
    request.position(request.position() + ADDRESS_BYTES);
  }
}
