package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.ErrnoException.EADDRINUSE;
import static io.ringway.internal.os.ErrnoException.EAGAIN;
import static io.ringway.internal.os.ErrnoException.ECONNREFUSED;
import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.internal.os.ControlListener;
import io.ringway.internal.os.ControlSocket;
import io.ringway.internal.os.ErrnoException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens control sockets. */
final class UnixSockets {
  static final int FLAGS = Native.CLOEXEC | Native.NONBLOCK;

  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int O_PATH = 0x20_0000;
  private static final int S_IFMT = 0xf000;
  private static final int S_IFSOCK = 0xc000;
  private static final int BACKLOG = 128;

  /** What fits sun_path's 108 bytes with a zero at both ends. */
  private static final int LONGEST_NAME = 106;

  private UnixSockets() {}

  static @Nullable ControlListener listen(String abstractName) throws IOException {
    return listen(address("\0".concat(abstractName)));
  }

  static ControlListener listenAt(Path file) throws IOException {
    Descriptor folder = locate(Objects.requireNonNull(file.getParent()), 0);
    ControlListener listener;
    try {
      listener = listen(address(pathTo(folder) + "/" + file.getFileName()));
    } finally {
      folder.close();
    }
    if (listener == null) {
      throw Native.failure("bind", EADDRINUSE);
    }
    try {
      openToAll(file);
      return listener;
    } catch (IOException | RuntimeException e) {
      listener.close();
      throw e;
    }
  }

  /** Whoever can write to the folder may have put a link to another file in the socket's place. */
  private static void openToAll(Path socket) throws IOException {
    Descriptor found = locate(socket, Native.ARCHITECTURE.noFollow);
    try {
      Path same = Path.of(pathTo(found));
      if (((int) Files.getAttribute(same, "unix:mode") & S_IFMT) != S_IFSOCK) {
        throw new IOException(socket + " has been replaced");
      }
      Files.setPosixFilePermissions(same, PosixFilePermissions.fromString("rw-rw-rw-"));
    } finally {
      found.close();
    }
  }

  private static @Nullable ControlListener listen(byte[] address) throws IOException {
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
    try {
      return connect(address("\0".concat(abstractName)));
    } catch (ErrnoException e) {
      if (e.errno() != ECONNREFUSED && e.errno() != EAGAIN) {
        throw e;
      }
      return null;
    }
  }

  static ControlSocket connectTo(Path file) throws IOException {
    Descriptor found = locate(file, Native.ARCHITECTURE.noFollow);
    try {
      return connect(address(pathTo(found)));
    } finally {
      found.close();
    }
  }

  /** A Unix connect is never left pending. */
  private static ControlSocket connect(byte[] address) throws IOException {
    Descriptor socket = open();
    if (C.connect(socket.number(), address, address.length) == 0) {
      return UnixControlSocket.adopt(socket);
    }
    int errno = Native.errno();
    socket.close();
    throw Native.failure("connect", errno);
  }

  private static Descriptor locate(Path path, int flags) throws IOException {
    return new Descriptor(check("open", C.open(path.toString(), O_PATH | Native.CLOEXEC | flags)));
  }

  /** The way through /proc is short, however long the file's own path. */
  private static String pathTo(Descriptor located) {
    return "/proc/self/fd/" + located.number();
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
  private static byte[] address(String path) throws IOException {
    String name = path.startsWith("\0") ? path.substring(1) : path;
    if (name.isEmpty() || name.length() > LONGEST_NAME || !US_ASCII.newEncoder().canEncode(name)) {
      throw new IOException(
          "A socket's name is 1 to " + LONGEST_NAME + " ASCII characters, unlike " + name);
    }
    ByteBuffer address = Block.struct(Short.BYTES + path.length());
    return Block.arrayOf(address.putShort((short) AF_UNIX).put(path.getBytes(US_ASCII)));
  }
}
