package io.ringway.internal.divert;

import static io.ringway.internal.divert.JdkCalls.END;
import static io.ringway.internal.divert.JdkCalls.coded;
import static io.ringway.internal.divert.JdkCalls.counted;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.config.Role;
import io.ringway.internal.descriptor.CarriedSocket;
import io.ringway.internal.descriptor.Descriptor;
import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.Redirect;
import io.ringway.internal.tcp.OwnCalls;
import io.ringway.internal.waiting.Wait;
import java.io.FileDescriptor;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketImpl;
import java.net.SocketOption;

/**
 * The calls of {@link java.net.Socket} and {@link java.net.ServerSocket}. The JDK tries a read or a
 * write, parks if it would block, and tries again. It keeps its locks, timeouts and exceptions.
 */
final class SocketHooks {
  static final String SOCKET = "sun/nio/ch/NioSocketImpl";

  static final Family FAMILY =
      new Family(
          MethodHandles.lookup(),
          Diversion.of(
              SOCKET,
              // The JDK asks for the local address just when a connection stands.
              Redirect.of("localAddress", "connected").in("endConnect"),
              Redirect.of("localAddress", "accepted").in("accept"),
              Redirect.of("connect", "connect"),
              Redirect.of("listen", "listen"),
              Redirect.of("tryRead", "read"),
              Redirect.of("tryWrite", "write"),
              Redirect.of("park", "park"),
              Redirect.of("available", "available"),
              Redirect.of("sendOOB", "sendUrgent"),
              Redirect.of("getSocketOption", "getOption"),
              Redirect.of("setSocketOption", "setOption"),
              Redirect.of("shutdown", "shutdown"),
              Redirect.of("tryClose", "beginClose").in("close"),
              Redirect.of("close", "close")));

  private static final int POLLIN = 1;

  private SocketHooks() {}

  static int connect(FileDescriptor fd, InetAddress address, int port, MethodHandle call)
      throws Throwable {
    return JdkCalls.connect(fd, address, port, call);
  }

  static InetSocketAddress connected(FileDescriptor fd, MethodHandle call) throws Throwable {
    return established(fd, Role.CLIENT, call);
  }

  static InetSocketAddress accepted(FileDescriptor fd, MethodHandle call) throws Throwable {
    return established(fd, Role.SERVER, call);
  }

  private static InetSocketAddress established(FileDescriptor fd, Role role, MethodHandle call)
      throws Throwable {
    InetSocketAddress local = (InetSocketAddress) call.invokeExact(fd);
    Descriptors.of(fd).onConnected(role, Descriptor.Waiting.ALONE);
    return local;
  }

  static void listen(FileDescriptor fd, int backlog, MethodHandle call) throws Throwable {
    JdkCalls.listen(fd, backlog, call);
  }

  static int read(
      Object impl, FileDescriptor fd, byte[] bytes, int offset, int length, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket == null) {
      return (int) call.invoke(impl, fd, bytes, offset, length);
    }
    if (socket.calls().beginRead()) {
      int read = END;
      try {
        read = (int) call.invoke(impl, fd, bytes, offset, length);
      } finally {
        socket.calls().endRead(counted(read));
      }
      // A link may have come while the call was blocked, and the kernel's end may hide its reset.
      if (read != END || !socket.calls().hasLink()) {
        return read;
      }
    }
    return (int) coded(socket.read(bytes, offset, length));
  }

  static int write(
      Object impl, FileDescriptor fd, byte[] bytes, int offset, int length, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return (int) coded(socket.write(bytes, offset, length));
    }
    int written = END;
    try {
      written = (int) call.invoke(impl, fd, bytes, offset, length);
      return written;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(written));
      }
    }
  }

  /** The JDK takes 0 for no timeout. */
  static void park(Object impl, FileDescriptor fd, int event, long nanos, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket == null) {
      call.invoke(impl, fd, event, nanos);
      return;
    }
    int op = event == POLLIN ? OP_READ : OP_WRITE;
    long inKernel = socket.calls().beginWait(op, nanos == 0 ? Wait.FOREVER : nanos);
    if (inKernel != OwnCalls.WAITED) {
      try {
        call.invoke(impl, fd, event, inKernel == Wait.FOREVER ? 0L : inKernel);
      } finally {
        socket.calls().endWait(op);
      }
    } else if (socket.heedsInterrupts() && Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException();
    }
  }

  static int available(FileDescriptor fd, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    return socket != null && socket.calls().hasLink()
        ? socket.available()
        : (int) call.invokeExact(fd);
  }

  static int sendUrgent(FileDescriptor fd, byte data, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket == null) {
      return (int) call.invokeExact(fd, data);
    }
    socket.writeUrgent(data);
    return 1;
  }

  static Object getOption(FileDescriptor fd, SocketOption<?> option, MethodHandle call)
      throws Throwable {
    synchronized (Descriptors.of(fd)) {
      return (Object) call.invokeExact(fd, option);
    }
  }

  static void setOption(FileDescriptor fd, SocketOption<?> option, Object value, MethodHandle call)
      throws Throwable {
    Descriptor descriptor = Descriptors.of(fd);
    synchronized (descriptor) {
      call.invokeExact(fd, option, value);
    }
    JdkCalls.afterOptionSet(descriptor, option, value);
  }

  static void shutdown(FileDescriptor fd, int how, MethodHandle call) throws Throwable {
    JdkCalls.shutdown(fd, how, call);
  }

  /** If threads are blocked, the JDK next ends the connection, and the last of them closes it. */
  static boolean beginClose(Object impl, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(JdkDescriptors.of((SocketImpl) impl));
    if (socket != null) {
      socket.close();
    }
    return (boolean) call.invoke(impl);
  }

  /** Also for a socket that the program has dropped. */
  static void close(Object dispatcher, FileDescriptor fd, MethodHandle call) throws Throwable {
    JdkCalls.close(dispatcher, fd, call);
  }
}
