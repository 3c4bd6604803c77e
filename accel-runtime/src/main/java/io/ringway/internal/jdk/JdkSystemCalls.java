package io.ringway.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.net.SocketOption;
import java.nio.ByteBuffer;

/**
 * The system calls that a descriptor needs once it has a link. They are the JDK's own, so they take
 * any buffer, and fail in the JDK's words.
 */
public final class JdkSystemCalls {
  /** From a read, a write or an urgent byte. */
  public static final int WOULD_BLOCK = -2;

  private static final Object DISPATCHER;
  private static final MethodHandle READ;
  private static final MethodHandle WRITE;
  private static final MethodHandle CONFIGURE_BLOCKING;
  private static final MethodHandle GET_OPTION;
  private static final MethodHandle SET_OPTION;
  private static final MethodHandle AVAILABLE;
  private static final MethodHandle SEND_URGENT;
  private static final MethodHandle POLL;
  private static final MethodHandle EPOLL_CONTROL;
  private static final MethodHandle EPOLL_WAIT;

  static {
    try {
      Lookup jdk = JdkInternals.trustedLookup();
      Class<?> net = Class.forName("sun.nio.ch.Net");
      Class<?> io = Class.forName("sun.nio.ch.IOUtil");
      Class<?> fd = FileDescriptor.class;
      MethodType transfer =
          methodType(long.class, fd, ByteBuffer[].class, int.class, int.class, Object.class);
      MethodType jdkTransfer =
          transfer.changeParameterType(4, Class.forName("sun.nio.ch.NativeDispatcher"));
      DISPATCHER =
          JdkInternals.constructor(Class.forName("sun.nio.ch.SocketDispatcher")).newInstance();
      READ = jdk.findStatic(io, "read", jdkTransfer).asType(transfer);
      WRITE = jdk.findStatic(io, "write", jdkTransfer).asType(transfer);
      CONFIGURE_BLOCKING =
          jdk.findStatic(io, "configureBlocking", methodType(void.class, fd, boolean.class));
      GET_OPTION =
          jdk.findStatic(net, "getSocketOption", methodType(Object.class, fd, SocketOption.class));
      SET_OPTION =
          jdk.findStatic(
              net, "setSocketOption", methodType(void.class, fd, SocketOption.class, Object.class));
      AVAILABLE = jdk.findStatic(net, "available", methodType(int.class, fd));
      SEND_URGENT = jdk.findStatic(net, "sendOOB", methodType(int.class, fd, byte.class));
      POLL = jdk.findStatic(net, "poll", methodType(int.class, fd, int.class, long.class));
      Class<?> epoll = Class.forName("sun.nio.ch.EPoll");
      EPOLL_WAIT =
          jdk.findStatic(
              epoll, "wait", methodType(int.class, int.class, long.class, int.class, int.class));
      EPOLL_CONTROL =
          jdk.findStatic(
              epoll, "ctl", methodType(int.class, int.class, int.class, int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw JdkInternals.unchecked(e);
    }
  }

  private JdkSystemCalls() {}

  /** Returns -1 at the end of the stream. */
  public static long read(FileDescriptor fd, ByteBuffer[] targets, int offset, int count)
      throws IOException {
    try {
      return (long) READ.invokeExact(fd, targets, offset, count, DISPATCHER);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static long write(FileDescriptor fd, ByteBuffer[] sources, int offset, int count)
      throws IOException {
    try {
      return (long) WRITE.invokeExact(fd, sources, offset, count, DISPATCHER);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static void makeNonBlocking(FileDescriptor fd) throws IOException {
    try {
      CONFIGURE_BLOCKING.invokeExact(fd, false);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static <T> T getOption(FileDescriptor fd, SocketOption<T> option) throws IOException {
    try {
      return option.type().cast((Object) GET_OPTION.invokeExact(fd, option));
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static <T> void setOption(FileDescriptor fd, SocketOption<T> option, T value)
      throws IOException {
    try {
      SET_OPTION.invokeExact(fd, option, (Object) value);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static int available(FileDescriptor fd) throws IOException {
    try {
      return (int) AVAILABLE.invokeExact(fd);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static int sendUrgent(FileDescriptor fd, byte data) throws IOException {
    try {
      return (int) SEND_URGENT.invokeExact(fd, data);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  /** Returns the events of {@code poll} that hold now. */
  public static int pollNow(FileDescriptor fd, int events) throws IOException {
    try {
      return (int) POLL.invokeExact(fd, events, 0L);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  /** Fills the array of events without waiting, and returns their count. */
  public static int epollNow(int epoll, long events, int capacity) throws IOException {
    try {
      return Math.max(0, (int) EPOLL_WAIT.invokeExact(epoll, events, capacity, 0));
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  /** Returns 0 or the errno. */
  public static int epollControl(int epoll, int operation, int fd, int events) {
    try {
      return (int) EPOLL_CONTROL.invokeExact(epoll, operation, fd, events);
    } catch (Throwable e) {
      throw JdkInternals.unchecked(e);
    }
  }
}
