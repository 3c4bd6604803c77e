package io.ringway.internal.divert;

import static io.ringway.internal.divert.JdkCalls.END;
import static io.ringway.internal.divert.JdkCalls.coded;
import static io.ringway.internal.divert.JdkCalls.counted;

import io.ringway.internal.config.Role;
import io.ringway.internal.descriptor.CarriedSocket;
import io.ringway.internal.descriptor.Descriptor;
import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.descriptor.Registration;
import io.ringway.internal.jdk.Redirect;
import io.ringway.internal.spi.Buffers;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;

/**
 * The calls of the asynchronous channels. A group is an epoll set, in which its threads take turns
 * to wait. The JDK keeps its handlers, futures, timeouts and threads.
 *
 * <p>Each event wakes another of those threads, which costs far more than a ring does. So a read
 * spins for a moment first: one that completes at once runs its handler on the same thread.
 */
final class AsyncHooks {
  static final String CHANNEL = "sun/nio/ch/AsynchronousSocketChannelImpl";
  static final String UNIX_CHANNEL = "sun/nio/ch/UnixAsynchronousSocketChannelImpl";
  static final String LISTENER = "sun/nio/ch/AsynchronousServerSocketChannelImpl";
  static final String UNIX_LISTENER = "sun/nio/ch/UnixAsynchronousServerSocketChannelImpl";
  static final String PORT = "sun/nio/ch/EPollPort";
  static final String PORT_THREAD = "sun/nio/ch/EPollPort$EventHandlerTask";

  static final Family FAMILY =
      new Family(
          MethodHandles.lookup(),
          Diversion.of(
              CHANNEL,
              // The JDK asks for the local address just when a connection stands.
              Redirect.of("localAddress", "accepted").in("<init>"),
              Redirect.of("getSocketOption", "getOption"),
              Redirect.of("setSocketOption", "setOption"),
              Redirect.of("shutdown", "shutdown")),
          Diversion.of(
              UNIX_CHANNEL,
              Redirect.of("localAddress", "connected").in("setConnected"),
              Redirect.of("connect", "connect"),
              Redirect.of("read", "read"),
              Redirect.of("read", "scatter"),
              Redirect.of("write", "write"),
              Redirect.of("write", "gather"),
              Redirect.of("close", "close")),
          Diversion.of(LISTENER, Redirect.of("listen", "listen")),
          Diversion.of(UNIX_LISTENER, Redirect.of("close", "close")),
          Diversion.of(
              PORT,
              Redirect.of("ctl", "watch").in("startPoll"),
              Redirect.of("write1", "signal").passing("epfd"),
              Redirect.of("closeIntFD", "closeGroup")),
          Diversion.of(PORT_THREAD, Redirect.of("wait", "await")));

  private AsyncHooks() {}

  /** Its own class, since the family's classes cannot be loaded while one of them is changed. */
  private static final class Shape {
    static final boolean IS_KNOWN = FAMILY.isWhole(null, "");
  }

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
    if (Shape.IS_KNOWN) {
      Descriptors.of(fd).onConnected(role, Descriptor.Waiting.IN_EPOLL);
    }
    return local;
  }

  static void listen(FileDescriptor fd, int backlog, MethodHandle call) throws Throwable {
    if (Shape.IS_KNOWN) {
      JdkCalls.listen(fd, backlog, call);
    } else {
      call.invokeExact(fd, backlog);
    }
  }

  static int read(
      FileDescriptor fd,
      ByteBuffer buffer,
      long position,
      boolean async,
      Object dispatcher,
      MethodHandle call)
      throws Throwable {
    CarriedSocket socket = buffer.hasRemaining() ? Descriptors.carried(fd) : null;
    if (socket != null && !socket.calls().beginRead()) {
      try {
        int read = socket.read(buffer);
        return (int) coded(read == 0 && socket.spinIfAlone() ? socket.read(buffer) : read);
      } catch (SocketException reset) {
        return endAfter(reset, socket);
      }
    }
    int result = END;
    try {
      result = (int) call.invoke(fd, buffer, position, async, dispatcher);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endRead(counted(result));
      }
    }
  }

  static long scatter(
      FileDescriptor fd, ByteBuffer[] buffers, boolean async, Object dispatcher, MethodHandle call)
      throws Throwable {
    CarriedSocket socket =
        Buffers.remaining(buffers, 0, buffers.length) > 0 ? Descriptors.carried(fd) : null;
    if (socket != null && !socket.calls().beginRead()) {
      try {
        long read = socket.read(buffers);
        return coded(read == 0 && socket.spinIfAlone() ? socket.read(buffers) : read);
      } catch (SocketException reset) {
        return endAfter(reset, socket);
      }
    }
    long result = END;
    try {
      result = (long) call.invoke(fd, buffers, async, dispatcher);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endRead(counted(result));
      }
    }
  }

  private static int endAfter(SocketException reset, CarriedSocket socket) throws IOException {
    if (socket.takeResetNotice()) {
      throw new IOException(reset.getMessage());
    }
    return END;
  }

  static int write(
      FileDescriptor fd,
      ByteBuffer buffer,
      long position,
      boolean async,
      Object dispatcher,
      MethodHandle call)
      throws Throwable {
    CarriedSocket socket = buffer.hasRemaining() ? Descriptors.carried(fd) : null;
    if (socket != null && !socket.calls().beginWrite()) {
      return (int) coded(socket.write(buffer));
    }
    int result = END;
    try {
      result = (int) call.invoke(fd, buffer, position, async, dispatcher);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static long gather(
      FileDescriptor fd, ByteBuffer[] buffers, boolean async, Object dispatcher, MethodHandle call)
      throws Throwable {
    CarriedSocket socket =
        Buffers.remaining(buffers, 0, buffers.length) > 0 ? Descriptors.carried(fd) : null;
    if (socket != null && !socket.calls().beginWrite()) {
      return coded(socket.write(buffers, buffers.length));
    }
    long result = END;
    try {
      result = (long) call.invoke(fd, buffers, async, dispatcher);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static Object getOption(
      FileDescriptor fd, ProtocolFamily family, SocketOption<?> option, MethodHandle call)
      throws Throwable {
    synchronized (Descriptors.of(fd)) {
      return (Object) call.invokeExact(fd, family, option);
    }
  }

  static void setOption(
      FileDescriptor fd,
      ProtocolFamily family,
      SocketOption<?> option,
      Object value,
      MethodHandle call)
      throws Throwable {
    Descriptor descriptor = Descriptors.of(fd);
    synchronized (descriptor) {
      call.invokeExact(fd, family, option, value);
    }
    JdkCalls.afterOptionSet(descriptor, option, value);
  }

  static void shutdown(FileDescriptor fd, int how, MethodHandle call) throws Throwable {
    JdkCalls.shutdown(fd, how, call);
  }

  static void close(Object dispatcher, FileDescriptor fd, MethodHandle call) throws Throwable {
    JdkCalls.close(dispatcher, fd, call);
  }

  static int watch(int epoll, int operation, int fd, int events, MethodHandle call)
      throws Throwable {
    Registration registration = Descriptors.of(fd).registrationIn(Descriptors.of(epoll).epollSet());
    synchronized (registration) {
      return registration.want(events) ? 0 : (int) call.invokeExact(epoll, operation, fd, events);
    }
  }

  static int await(int epoll, long events, int capacity, int millis, MethodHandle call)
      throws IOException {
    return MillisWait.await(epoll, events, capacity, millis, call);
  }

  static int signal(int pipe, byte data, int epoll, MethodHandle call) throws Throwable {
    int written = (int) call.invokeExact(pipe, data);
    Descriptors.of(epoll).epollSet().onSignalled();
    return written;
  }

  static void closeGroup(int fd, MethodHandle call) throws Throwable {
    try {
      Descriptors.close(fd);
    } finally {
      call.invokeExact(fd);
    }
  }
}
