package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.ErrnoException.EADDRINUSE;
import static io.ringway.internal.os.ErrnoException.EAGAIN;
import static io.ringway.internal.os.ErrnoException.ECONNREFUSED;
import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Opens control sockets. */
final class UnixSockets {
  static final int FLAGS = Native.CLOEXEC | Native.NONBLOCK;

  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int BACKLOG = 128;

  /** What fits sun_path's 108 bytes with a zero at both ends. */
  private static final int LONGEST_NAME = 106;

  private UnixSockets() {}

  static @Nullable ControlListener listen(String abstractName) throws IOException {
    byte[] address = address(abstractName);
    Descriptor socket = open();
    ControlListener listener = null;
    try {
      if (bind(socket.number(), address)) {
        check("listen", C.listen(socket.number(), BACKLOG));
        listener = new UnixControlListener(socket);
      }
      return listener;
    } finally {
      if (listener == null) {
        socket.close();
      }
    }
  }

  static @Nullable ControlSocket connect(String abstractName) throws IOException {
    byte[] address = address(abstractName);
    Descriptor socket = open();
    if (C.connect(socket.number(), address, address.length) == 0) {
      return UnixControlSocket.adopt(socket);
    }
    int errno = Native.errno();
    socket.close();
    // A Unix connect is never left pending: EAGAIN means that the backlog is full.
    if (errno != ECONNREFUSED && errno != EAGAIN) {
      throw Native.failure("connect", errno);
    }
    return null;
  }

  private static boolean bind(int fd, byte[] address) throws IOException {
    int result = C.bind(fd, address, address.length);
    if (result == -1 && Native.errno() == EADDRINUSE) {
      return false;
    }
    check("bind", result);
    return true;
  }

  private static Descriptor open() throws IOException {
    return new Descriptor(check("socket", C.socket(AF_UNIX, SOCK_STREAM | FLAGS, 0)));
  }

  /** A sockaddr_un that ends with the name, since every byte of an abstract one counts. */
  private static byte[] address(String name) throws IOException {
    if (name.isEmpty() || name.length() > LONGEST_NAME || !US_ASCII.newEncoder().canEncode(name)) {
      throw new IOException(
          "An abstract name is 1 to " + LONGEST_NAME + " ASCII characters, unlike " + name);
    }
    ByteBuffer address = Block.struct(Short.BYTES + 1 + name.length());
    return Block.arrayOf(
        address.putShort((short) AF_UNIX).put((byte) 0).put(name.getBytes(US_ASCII)));
  }
}
