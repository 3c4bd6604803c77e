package io.ringway.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.net.DatagramSocket;
import java.net.SocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Selector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The socket under one of the JDK's datagram channels, through the JDK's own native methods. Unlike
 * the channel's methods these take no lock, which a blocked thread may hold for ever, and unlike
 * our bindings they need no loading. The caller keeps the channel from closing meanwhile. On a JDK
 * that is not as expected, every queue looks empty.
 */
public final class JdkDatagramSocket {
  private static final int POLLIN = 1;
  private static final int WOULD_BLOCK = -2;

  private record Calls(
      MethodHandle descriptor,
      MethodHandle poll,
      MethodHandle read,
      MethodHandle configureBlocking,
      MethodHandle setInterruptible) {}

  /** Found apart from the calls, since a channel without an adaptor needs none of it. */
  private record SocketParts(
      SocketAddress noDelegate, VarHandle epollOf, Constructor<FileDescriptor> newDescriptor) {
    static final @Nullable SocketParts FOUND =
        CALLS == null ? null : JdkInternals.<@Nullable SocketParts>privileged(SocketParts::find);

    private static @Nullable SocketParts find() {
      try {
        Lookup jdk = JdkInternals.trustedLookup();
        return new SocketParts(
            (SocketAddress)
                jdk.findStaticVarHandle(DatagramSocket.class, "NO_DELEGATE", SocketAddress.class)
                    .get(),
            jdk.findVarHandle(Class.forName("sun.nio.ch.EPollSelectorImpl"), "epfd", int.class),
            JdkInternals.constructor(FileDescriptor.class, int.class));
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownJdk) {
        return null;
      }
    }
  }

  private static final @Nullable Calls CALLS =
      JdkInternals.<@Nullable Calls>privileged(JdkDatagramSocket::find);

  private JdkDatagramSocket() {}

  /** Keeps an interrupt from closing the channel, so that the caller can. False if it cannot. */
  public static boolean makeUninterruptible(DatagramChannel jdkChannel) {
    try {
      if (CALLS != null) {
        CALLS.setInterruptible.invokeExact(jdkChannel, false);
      }
      return CALLS != null;
    } catch (Throwable notTheJdksChannel) {
      return false;
    }
  }

  /**
   * The address for which a constructor of {@link DatagramSocket} opens no socket. Null on a JDK
   * that is not as expected, where Ringway cannot stand in for such a socket.
   */
  public static @Nullable SocketAddress noDelegate() {
    return SocketParts.FOUND == null ? null : SocketParts.FOUND.noDelegate;
  }

  /**
   * Sleeps until one of the JDK's selectors has something to report, whatever the thread's
   * interrupt status. It may return early. Only for a JDK that has {@link #noDelegate}.
   *
   * @param timeoutMillis 0 for none
   */
  public static void awaitUninterruptibly(Selector jdkSelector, long timeoutMillis)
      throws IOException {
    SocketParts parts = Objects.requireNonNull(SocketParts.FOUND);
    MethodHandle poll = Objects.requireNonNull(CALLS).poll;
    try {
      FileDescriptor epoll = parts.newDescriptor.newInstance((int) parts.epollOf.get(jdkSelector));
      int unused = (int) poll.invokeExact(epoll, POLLIN, timeoutMillis == 0 ? -1L : timeoutMillis);
    } catch (Throwable e) {
      throw JdkInternals.asIoFailure(e);
    }
  }

  public static boolean hasDatagram(DatagramChannel jdkChannel) {
    try {
      return CALLS != null
          && jdkChannel.isOpen()
          && ((int) CALLS.poll.invokeExact(descriptor(CALLS, jdkChannel), POLLIN, 0L) & POLLIN)
              != 0;
    } catch (Throwable failedOrNotTheJdksChannel) {
      return false;
    }
  }

  /**
   * Throws away up to {@code most} waiting datagrams, and returns how many.
   *
   * @param forGood whether other threads may still be receiving. One could take the datagram that
   *     this call has seen, so the socket is left non-blocking.
   */
  public static int discard(DatagramChannel jdkChannel, int most, boolean forGood) {
    if (CALLS == null || !hasDatagram(jdkChannel)) {
      return 0;
    }
    int discarded = 0;
    try {
      FileDescriptor descriptor = descriptor(CALLS, jdkChannel);
      if (forGood) {
        CALLS.configureBlocking.invokeExact(descriptor, false);
      }
      for (int tries = 0; tries < most && hasDatagram(jdkChannel); tries++) {
        discarded += discardOne(CALLS, descriptor) ? 1 : 0;
      }
      return discarded;
    } catch (Throwable failed) {
      return discarded;
    }
  }

  /** A read of no bytes takes a whole datagram. */
  private static boolean discardOne(Calls calls, FileDescriptor descriptor) throws Throwable {
    try {
      return (int) calls.read.invokeExact(descriptor, 0L, 0) > WOULD_BLOCK;
    } catch (IOException errorOfAnEarlierSend) {
      return false;
    }
  }

  private static FileDescriptor descriptor(Calls calls, DatagramChannel channel) throws Throwable {
    return (FileDescriptor) calls.descriptor.invokeExact(channel);
  }

  private static @Nullable Calls find() {
    try {
      Lookup jdk = JdkInternals.trustedLookup();
      Class<?> channel = Class.forName("sun.nio.ch.DatagramChannelImpl");
      return new Calls(
          jdk.findVirtual(channel, "getFD", methodType(FileDescriptor.class))
              .asType(methodType(FileDescriptor.class, DatagramChannel.class)),
          jdk.findStatic(
              Class.forName("sun.nio.ch.Net"),
              "poll",
              methodType(int.class, FileDescriptor.class, int.class, long.class)),
          jdk.findStatic(
              Class.forName("sun.nio.ch.DatagramDispatcher"),
              "read0",
              methodType(int.class, FileDescriptor.class, long.class, int.class)),
          jdk.findStatic(
              Class.forName("sun.nio.ch.IOUtil"),
              "configureBlocking",
              methodType(void.class, FileDescriptor.class, boolean.class)),
          jdk.findSetter(channel, "interruptible", boolean.class)
              .asType(methodType(void.class, DatagramChannel.class, boolean.class)));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknownJdk) {
      return null;
    }
  }
}
