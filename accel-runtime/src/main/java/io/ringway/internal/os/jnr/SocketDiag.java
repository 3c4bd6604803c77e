package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;

import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Looks up one socket, as sock_diag(7) describes. */
final class SocketDiag {
  static final long NO_INODE = 0;

  private static final int AF_NETLINK = 16;
  private static final int SOCK_DGRAM = 2;
  private static final int NETLINK_SOCK_DIAG = 4;
  private static final short SOCK_DIAG_BY_FAMILY = 20;
  private static final short NLM_F_REQUEST = 1;
  private static final byte AF_UNIX = 1;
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

  private static final int UDIAG_SHOW_PEER = 4;
  private static final short UNIX_DIAG_PEER = 2;
  private static final int UNIX_REQUEST_BYTES = HEADER_BYTES + 24;
  private static final int UNIX_ATTRIBUTE_TYPE = HEADER_BYTES + 16 + Short.BYTES;
  private static final int UNIX_PEER = UNIX_ATTRIBUTE_TYPE + Short.BYTES;

  private SocketDiag() {}

  /** A descriptor, or -1. */
  static int open() {
    return C.socket(AF_NETLINK, SOCK_DGRAM | Native.CLOEXEC | Native.NONBLOCK, NETLINK_SOCK_DIAG);
  }

  /**
   * The inode of the connection with these addresses, which it has only while a program holds it.
   */
  static long tcpInode(InetSocketAddress local, InetSocketAddress remote) {
    if (local.isUnresolved()
        || remote.isUnresolved()
        || local.getAddress().getClass() != remote.getAddress().getClass()) {
      return NO_INODE;
    }
    ByteBuffer reply = ask(request(local, remote), REPLY_BYTES);
    // Finding no connection, the kernel answers with the listener.
    return reply != null && reply.get(REPLY_STATE) != TCP_LISTEN
        ? Integer.toUnsignedLong(reply.getInt(REPLY_INODE))
        : NO_INODE;
  }

  /** The inode of the other end of a connected Unix socket. */
  static long unixPeerInode(long inode) {
    ByteBuffer request = header(UNIX_REQUEST_BYTES).put(AF_UNIX).put((byte) 0).putShort((short) 0);
    request.putInt(ALL_STATES).putInt((int) inode).putInt(UDIAG_SHOW_PEER).putLong(NO_COOKIE);
    ByteBuffer reply = ask(Block.arrayOf(request), UNIX_PEER + Integer.BYTES);
    return reply != null && reply.getShort(UNIX_ATTRIBUTE_TYPE) == UNIX_DIAG_PEER
        ? Integer.toUnsignedLong(reply.getInt(UNIX_PEER))
        : NO_INODE;
  }

  /** The first so many bytes of the answer, which the kernel gives within the send. */
  private static @Nullable ByteBuffer ask(byte[] request, int replyBytes) {
    int fd = open();
    if (fd == -1) {
      return null;
    }
    try {
      ByteBuffer reply = Block.struct(replyBytes);
      boolean answered =
          C.send(fd, request, request.length, 0) == request.length
              && C.recv(fd, Block.arrayOf(reply), replyBytes, 0) == replyBytes
              && reply.getShort(REPLY_TYPE) == SOCK_DIAG_BY_FAMILY;
      return answered ? reply : null;
    } finally {
      C.close(fd);
    }
  }

  private static ByteBuffer header(int requestBytes) {
    ByteBuffer request = Block.struct(requestBytes);
    request.putInt(requestBytes).putShort(SOCK_DIAG_BY_FAMILY).putShort(NLM_F_REQUEST);
    return request.position(HEADER_BYTES);
  }

  /** An IPv4 request also finds a dual-stack socket that carries IPv4. */
  private static byte[] request(InetSocketAddress local, InetSocketAddress remote) {
    ByteBuffer request = header(REQUEST_BYTES);
    request.put(local.getAddress() instanceof Inet6Address ? AF_INET6 : AF_INET).put(IPPROTO_TCP);
    request.putShort((short) 0).putInt(ALL_STATES);
    request.order(ByteOrder.BIG_ENDIAN);
    request.putShort((short) local.getPort()).putShort((short) remote.getPort());
    request.order(ByteOrder.nativeOrder());
    putAddress(request, local);
    putAddress(request, remote);
    request.putInt(local.getAddress() instanceof Inet6Address v6 ? v6.getScopeId() : 0);
    return Block.arrayOf(request.putLong(NO_COOKIE));
  }

  private static void putAddress(ByteBuffer request, InetSocketAddress address) {
    request.put(request.position(), address.getAddress().getAddress());
    request.position(request.position() + ADDRESS_BYTES);
  }
}
