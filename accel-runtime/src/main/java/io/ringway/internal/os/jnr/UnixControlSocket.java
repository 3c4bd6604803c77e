package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.ErrnoException.EAGAIN;
import static io.ringway.internal.os.ErrnoException.ECONNRESET;
import static io.ringway.internal.os.ErrnoException.EINTR;
import static io.ringway.internal.os.jnr.Native.C;

import io.ringway.internal.os.ControlSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;

final class UnixControlSocket implements ControlSocket {
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_CMSG_CLOEXEC = 0x4000_0000;
  private static final int NAME_OFFSET = 2;
  private static final int SOL_SOCKET = 1;
  private static final int SO_PEERCRED = 17;

  private static final int UCRED_PID = 0;
  private static final int UCRED_UID = UCRED_PID + Integer.BYTES;
  private static final int UCRED_BYTES = UCRED_UID + 2 * Integer.BYTES;

  /** More than a sockaddr_un, which has no room for the terminator of the longest path. */
  private static final int ADDRESS_BYTES = 128;

  private final Descriptor socket;
  private final int peerUid;
  private final int peerPid;

  private UnixControlSocket(Descriptor socket, ByteBuffer credentials) {
    this.socket = socket;
    peerUid = credentials.getInt(UCRED_UID);
    peerPid = credentials.getInt(UCRED_PID);
  }

  /** Takes over a connected socket, and closes it on failure. */
  static ControlSocket adopt(Descriptor socket) throws IOException {
    ByteBuffer credentials = Block.struct(UCRED_BYTES);
    int[] length = {UCRED_BYTES};
    if (C.getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, Block.arrayOf(credentials), length)
        == -1) {
      int errno = Native.errno();
      socket.close();
      throw Native.failure("SO_PEERCRED", errno);
    }
    return new UnixControlSocket(socket, credentials);
  }

  @Override
  public int fd() {
    return socket.number();
  }

  @Override
  public int peerUid() {
    return peerUid;
  }

  @Override
  public int peerPid() {
    return peerPid;
  }

  @Override
  public byte[] peerName() {
    byte[] address = new byte[ADDRESS_BYTES];
    int[] length = {address.length};
    if (C.getpeername(socket.number(), address, length) != 0 || length[0] <= NAME_OFFSET) {
      return new byte[0];
    }
    // The length of a path counts its terminator. In an abstract name every zero belongs.
    int end = address[NAME_OFFSET] == 0 ? length[0] : length[0] - 1;
    return Arrays.copyOfRange(address, NAME_OFFSET, end);
  }

  @Override
  public int send(ByteBuffer bytes, int[] fds) throws IOException {
    if (fds.length > (bytes.hasRemaining() ? SocketMessage.MAX_DESCRIPTORS : 0)) {
      throw new IllegalArgumentException(
          fds.length + " descriptors cannot ride on " + bytes.remaining() + " bytes");
    }
    try (SocketMessage message = new SocketMessage(bytes.remaining())) {
      message.fill(bytes, fds);
      int sent;
      do {
        sent = (int) C.sendmsg(socket.requireOpen(), message.address(), MSG_NOSIGNAL);
      } while (sent == -1 && Native.errno() == EINTR);
      if (sent == -1 && Native.errno() == EAGAIN) {
        return 0;
      }
      bytes.position(bytes.position() + Native.check("sendmsg", sent));
      return sent;
    }
  }

  @Override
  public int receive(ByteBuffer into, IntConsumer fds) throws IOException {
    if (!into.hasRemaining()) {
      return 0;
    }
    try (SocketMessage message = new SocketMessage(into.remaining())) {
      int received;
      do {
        received = (int) C.recvmsg(socket.requireOpen(), message.address(), MSG_CMSG_CLOEXEC);
      } while (received == -1 && Native.errno() == EINTR);
      if (received == -1 && Native.errno() == EAGAIN) {
        return 0;
      }
      if (received == 0 || (received == -1 && Native.errno() == ECONNRESET)) {
        return -1;
      }
      Native.check("recvmsg", received);
      deliver(message.receivedDescriptors(), fds);
      into.put(message.receivedPayload(received));
      return received;
    }
  }

  private static void deliver(int[] fds, IntConsumer consumer) {
    int next = 0;
    try {
      while (next < fds.length) {
        consumer.accept(fds[next++]);
      }
    } finally {
      while (next < fds.length) {
        C.close(fds[next++]);
      }
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
