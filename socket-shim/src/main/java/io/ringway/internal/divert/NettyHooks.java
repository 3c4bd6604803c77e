package io.ringway.internal.divert;

import static io.ringway.internal.divert.NettyTransfers.FAILED;
import static io.ringway.internal.divert.NettyTransfers.counted;

import io.ringway.internal.config.Role;
import io.ringway.internal.descriptor.CarriedSocket;
import io.ringway.internal.descriptor.Descriptor;
import io.ringway.internal.descriptor.Descriptors;
import io.ringway.internal.descriptor.KernelWait;
import io.ringway.internal.descriptor.Registration;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.JdkSystemCalls;
import io.ringway.internal.jdk.Redirect;
import io.ringway.internal.tcp.ConnectTimer;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The native calls of Netty's epoll transport, in any copy of it. They return a negative errno in
 * place of throwing.
 */
final class NettyHooks {
  static final String DESCRIPTOR = "io/netty/channel/unix/FileDescriptor";
  static final String SOCKET = "io/netty/channel/unix/Socket";
  static final String LINUX_SOCKET = "io/netty/channel/epoll/LinuxSocket";
  static final String NATIVE = "io/netty/channel/epoll/Native";

  // The event loops of 4.1 and of 4.2.
  static final String LOOP = "io/netty/channel/epoll/EpollEventLoop";
  static final String HANDLER = "io/netty/channel/epoll/EpollIoHandler";

  /** Older releases lack some of these calls. One that is there and unknown is caught instead. */
  static final Family FAMILY =
      new Family(
          MethodHandles.lookup(),
          diversion(
              DESCRIPTOR,
              Redirect.of("read", "readBuffer"),
              Redirect.of("readAddress", "readAddress"),
              Redirect.of("write", "writeBuffer"),
              Redirect.of("writeAddress", "writeAddress"),
              Redirect.of("writev", "gatherBuffers"),
              Redirect.of("writevAddresses", "gatherAddresses"),
              Redirect.of("close", "close")),
          diversion(
              SOCKET,
              Redirect.of("connect", "connect").passing(Redirect.THIS),
              Redirect.of("finishConnect", "finishConnect").passing(Redirect.THIS),
              Redirect.of("listen", "listen").passing(Redirect.THIS),
              Redirect.of("accept", "accept").passing(Redirect.THIS),
              Redirect.of("recv", "readBuffer").ifPresent(),
              Redirect.of("recvAddress", "readAddress").ifPresent(),
              Redirect.of("send", "writeBuffer").ifPresent(),
              Redirect.of("sendAddress", "writeAddress").ifPresent(),
              Redirect.of("isTcpNoDelay", "getOption"),
              Redirect.of("setTcpNoDelay", "setOption"),
              Redirect.of("setSendBufferSize", "setSendBuffer"),
              Redirect.of("setReceiveBufferSize", "setReceiveBuffer"),
              Redirect.of("shutdown", "shutdown")),
          diversion(LINUX_SOCKET, Redirect.of("sendFile", "sendFile")),
          diversion(
              NATIVE,
              Redirect.of("epollCtlAdd0", "watch"),
              Redirect.of("epollCtlMod0", "watch"),
              Redirect.of("epollCtlDel0", "unwatch"),
              Redirect.of("epollWait", "await"),
              Redirect.of("epollWait0", "awaitDeadline"),
              Redirect.of("epollBusyWait0", "awaitBusily"),
              Redirect.of("splice0", "splice")),
          Diversion.of(LOOP, Redirect.of("eventFdWrite", "wake").ifPresent()),
          Diversion.of(HANDLER, Redirect.of("eventFdWrite", "wake").ifPresent()));

  /** The io_uring transport shares some of these classes, and moves its bytes unseen. */
  private static final ClassValue<Boolean> IS_OF_EPOLL =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> socket) {
          String name = socket.getName().replace('.', '/');
          int prefix = name.length() - LINUX_SOCKET.length();
          return name.endsWith(LINUX_SOCKET)
              && FAMILY.isWhole(socket.getClassLoader(), name.substring(0, prefix));
        }
      };

  private NettyHooks() {}

  private static Diversion diversion(String className, Redirect... redirects) {
    return new Diversion(className, NettyHooks::mayMoveStreamBytes, List.of(redirects));
  }

  private static boolean mayMoveStreamBytes(String nativeMethod) {
    return nativeMethod.matches("(read|write|recv|send|splice|close|shutdown|epoll(Ctl|.*Wait)).*")
        && !nativeMethod.matches("(sendTo|recvFrom).*|(send|recv)(Fd|m?msg0)");
  }

  static int connect(
      int fd, boolean ipv6, byte[] address, int scope, int port, Object socket, MethodHandle call)
      throws Throwable {
    // Only epoll's sockets are sure to close through a hook, which forgets their timers.
    ConnectTimer timer =
        IS_OF_EPOLL.get(socket.getClass()) ? Descriptors.of(fd).connectTimer() : new ConnectTimer();
    timer.begin();
    int result = (int) call.invokeExact(fd, ipv6, address, scope, port);
    timer.end();
    return established(result, fd, Role.CLIENT, socket);
  }

  static int finishConnect(int fd, Object socket, MethodHandle call) throws Throwable {
    return established((int) call.invokeExact(fd), fd, Role.CLIENT, socket);
  }

  static int accept(int fd, byte[] address, Object socket, MethodHandle call) throws Throwable {
    int accepted = (int) call.invokeExact(fd, address);
    return established(accepted, accepted, Role.SERVER, socket);
  }

  private static int established(int result, int fd, Role role, Object socket) {
    if (result >= 0 && IS_OF_EPOLL.get(socket.getClass())) {
      Descriptors.of(fd).onConnected(role, Descriptor.Waiting.IN_EPOLL);
    }
    return result;
  }

  static int listen(int fd, int backlog, Object socket, MethodHandle call) throws Throwable {
    if (!IS_OF_EPOLL.get(socket.getClass())) {
      return (int) call.invokeExact(fd, backlog);
    }
    Descriptors.of(fd).beforeListening();
    int result = (int) call.invokeExact(fd, backlog);
    if (result >= 0) {
      Descriptors.of(fd).onListening();
    }
    return result;
  }

  static int readBuffer(int fd, ByteBuffer buffer, int from, int to, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginRead()) {
      return NettyTransfers.read(socket, buffer.duplicate().limit(to).position(from));
    }
    int result = FAILED;
    try {
      result = (int) call.invokeExact(fd, buffer, from, to);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endRead(counted(result));
      }
    }
  }

  static int readAddress(int fd, long address, int from, int to, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginRead()) {
      return NettyTransfers.read(socket, address + from, to - from);
    }
    int result = FAILED;
    try {
      result = (int) call.invokeExact(fd, address, from, to);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endRead(counted(result));
      }
    }
  }

  static int writeBuffer(int fd, ByteBuffer buffer, int from, int to, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return NettyTransfers.write(socket, buffer.duplicate().limit(to).position(from));
    }
    int result = FAILED;
    try {
      result = (int) call.invokeExact(fd, buffer, from, to);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static int writeAddress(int fd, long address, int from, int to, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return NettyTransfers.write(socket, address + from, to - from);
    }
    int result = FAILED;
    try {
      result = (int) call.invokeExact(fd, address, from, to);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static long gatherBuffers(
      int fd, ByteBuffer[] buffers, int offset, int count, long most, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return NettyTransfers.gather(socket, buffers, offset, count, most);
    }
    long result = FAILED;
    try {
      result = (long) call.invokeExact(fd, buffers, offset, count, most);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static long gatherAddresses(int fd, long vector, int count, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return NettyTransfers.gather(socket, vector, count);
    }
    long result = FAILED;
    try {
      result = (long) call.invokeExact(fd, vector, count);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  static long sendFile(
      int fd, Object region, long base, long offset, long length, MethodHandle call)
      throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null && !socket.calls().beginWrite()) {
      return NettyTransfers.sendFile(socket, call.type().parameterType(1), region, offset);
    }
    long result = FAILED;
    try {
      result = (long) call.invoke(fd, region, base, offset, length);
      return result;
    } finally {
      if (socket != null) {
        socket.calls().endWrite(counted(result));
      }
    }
  }

  /** One side is always a pipe. */
  static int splice(int in, long inOffset, int out, long outOffset, long length, MethodHandle call)
      throws Throwable {
    CarriedSocket source = Descriptors.carried(in);
    CarriedSocket target = Descriptors.carried(out);
    if (source != null && !source.calls().beginRead()) {
      return NettyTransfers.spliceIn(source, out, length);
    }
    if (source == null && target != null && !target.calls().beginWrite()) {
      return NettyTransfers.spliceOut(in, target, length);
    }
    int result = FAILED;
    try {
      result = (int) call.invokeExact(in, inOffset, out, outOffset, length);
      return result;
    } finally {
      if (source != null) {
        source.calls().endRead(counted(result));
      } else if (target != null) {
        target.calls().endWrite(counted(result));
      }
    }
  }

  static int getOption(int fd, MethodHandle call) throws Throwable {
    synchronized (Descriptors.of(fd)) {
      return (int) call.invokeExact(fd);
    }
  }

  static void setOption(int fd, int value, MethodHandle call) throws Throwable {
    synchronized (Descriptors.of(fd)) {
      call.invokeExact(fd, value);
    }
  }

  static void setSendBuffer(int fd, int bytes, MethodHandle call) throws Throwable {
    call.invokeExact(fd, bytes);
    Descriptors.of(fd).onBufferSet(true);
  }

  static void setReceiveBuffer(int fd, int bytes, MethodHandle call) throws Throwable {
    call.invokeExact(fd, bytes);
    Descriptors.of(fd).onBufferSet(false);
  }

  static int shutdown(int fd, boolean input, boolean output, MethodHandle call) throws Throwable {
    CarriedSocket socket = Descriptors.carried(fd);
    if (socket != null) {
      socket.shutdown(input, output);
    }
    int result = (int) call.invokeExact(fd, input, output);
    return socket != null && socket.calls().wouldBeReset() ? NettyTransfers.ENOTCONN : result;
  }

  static int close(int fd, MethodHandle call) throws Throwable {
    int result;
    try {
      Descriptors.close(fd);
    } finally {
      result = (int) call.invokeExact(fd);
    }
    return result;
  }

  static int watch(int epoll, int fd, int events, MethodHandle call) throws Throwable {
    Registration registration = Descriptors.of(fd).registrationIn(Descriptors.of(epoll).epollSet());
    synchronized (registration) {
      return registration.want(events) ? 0 : (int) call.invokeExact(epoll, fd, events);
    }
  }

  static int unwatch(int epoll, int fd, MethodHandle call) throws Throwable {
    Descriptors.unwatch(epoll, fd);
    return (int) call.invokeExact(epoll, fd);
  }

  static int await(int epoll, long events, int capacity, int millis, MethodHandle call)
      throws IOException {
    return MillisWait.await(epoll, events, capacity, millis, call);
  }

  static long awaitDeadline(
      int epoll,
      long events,
      int capacity,
      int timer,
      int seconds,
      int nanos,
      long threshold,
      MethodHandle call)
      throws IOException {
    return new TimerWait(epoll, events, capacity, timer, threshold, call).await(seconds, nanos);
  }

  static void wake(int eventFd, long value, MethodHandle call) throws Throwable {
    if (!Descriptors.tryToWakeThrough(eventFd)) {
      call.invokeExact(eventFd, value);
    }
  }

  /** Netty's own busy wait would see no link. Its loop comes straight back after an empty one. */
  static int awaitBusily(int epoll, long events, int capacity, MethodHandle unused)
      throws IOException {
    JdkInternals.initialise(JdkSystemCalls.class);
    KernelWait look = nanos -> JdkSystemCalls.epollNow(epoll, events, capacity);
    return Descriptors.of(epoll).epollSet().await(events, capacity, 0, look);
  }
}
