package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.ErrnoException.EADDRINUSE;
import static io.ringway.internal.os.ErrnoException.ECONNREFUSED;
import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import java.io.IOException;
import jnr.unixsocket.UnixSocketAddress;
import jnr.unixsocket.UnixSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Opens control sockets. jnr-unixsocket binds, connects and reads credentials, but on descriptors
 * that are made and closed here: its own would not be close-on-exec.
 */
final class UnixSockets {
  static final int FLAGS = Native.CLOEXEC | Native.NONBLOCK;

  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int BACKLOG = 128;

  /** sun_path has 108 bytes, and jnr-unixsocket wants a zero at both ends. */
  private static final int LONGEST_NAME = 106;

  private UnixSockets() {}

  static @Nullable ControlListener listen(String abstractName) throws IOException {
    UnixSocketAddress address = address(abstractName);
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
    UnixSocketAddress address = address(abstractName);
    Descriptor socket = open();
    boolean connected = false;
    try {
      // A Unix connect is never left pending: false means that the backlog is full.
      connected = UnixSocketChannel.fromFD(socket.number()).connect(address);
    } catch (IOException e) {
      int errno = Native.errno();
      if (errno != ECONNREFUSED) {
        throw Native.failure("connect", errno);
      }
    } finally {
      if (!connected) {
        socket.close();
      }
    }
    return connected ? UnixControlSocket.adopt(socket) : null;
  }

  private static boolean bind(int fd, UnixSocketAddress address) throws IOException {
    try {
      UnixSocketChannel.fromFD(fd).bind(address);
      return true;
    } catch (IOException e) {
      // jnr-unixsocket has called strerror since, so only its text still tells the errno.
      if (String.valueOf(e.getMessage()).endsWith(C.strerror(EADDRINUSE))) {
        return false;
      }
      throw e;
    }
  }

  private static Descriptor open() throws IOException {
    return new Descriptor(check("socket", C.socket(AF_UNIX, SOCK_STREAM | FLAGS, 0)));
  }

  private static UnixSocketAddress address(String name) throws IOException {
    if (name.isEmpty() || name.length() > LONGEST_NAME || !US_ASCII.newEncoder().canEncode(name)) {
      throw new IOException(
          "An abstract name is 1 to " + LONGEST_NAME + " ASCII characters, unlike " + name);
    }
    return new UnixSocketAddress("\0" + name);
  }
}
