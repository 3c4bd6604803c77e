package io.ringway.conformance.differential;

import io.ringway.conformance.harness.Jvm;
import java.io.File;
import java.io.FileDescriptor;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the kernel from holding packets for a timer, on a loopback device that is not ours to tune.
 * No public API chooses a socket's congestion control, so this uses the JDK's own setsockopt on the
 * descriptors of this JVM, which also treats both providers alike.
 */
final class PromptTcp {
  private static final String PROPERTY = "conformance.sharedLoopback";
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_QUICKACK = 12;
  private static final int TCP_CONGESTION = 13;

  /** Reno does not pace, any user may choose it, and its name fits an option of type int. */
  private static final int RENO =
      ByteBuffer.wrap(new byte[] {'r', 'e', 'n', 'o'}).order(ByteOrder.nativeOrder()).getInt();

  private final List<Integer> sockets;

  private PromptTcp(List<Integer> sockets) {
    this.sockets = sockets;
  }

  static Jvm enableIn(Jvm jvm) {
    return jvm.option(
        "-D" + PROPERTY + "=true",
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED");
  }

  /** Stops the pacing of the TCP sockets that are open now. Does nothing unless enabled. */
  static PromptTcp forOpenSockets() {
    if (!Boolean.getBoolean(PROPERTY)) {
      return new PromptTcp(List.of());
    }
    List<Integer> sockets =
        Stream.of(new File("/proc/self/fd").list())
            .map(Integer::valueOf)
            .filter(descriptor -> set(descriptor, TCP_CONGESTION, RENO))
            .toList();
    if (sockets.size() < 2) {
      throw new AssertionError("the ends of the connection cannot be switched to Reno");
    }
    return new PromptTcp(sockets);
  }

  /** Sends the delayed acknowledgements, for want of which a sender's window would fill. */
  void acknowledge() {
    sockets.forEach(descriptor -> set(descriptor, TCP_QUICKACK, 1));
  }

  /** False if the descriptor is not, or no longer, a TCP socket. */
  private static boolean set(int descriptor, int option, int value) {
    try {
      Constructor<FileDescriptor> wrap = FileDescriptor.class.getDeclaredConstructor(int.class);
      Method setsockopt =
          Class.forName("sun.nio.ch.Net")
              .getDeclaredMethod(
                  "setIntOption0",
                  FileDescriptor.class,
                  boolean.class,
                  int.class,
                  int.class,
                  int.class,
                  boolean.class);
      wrap.setAccessible(true);
      setsockopt.setAccessible(true);
      setsockopt.invoke(
          null, wrap.newInstance(descriptor), false, IPPROTO_TCP, option, value, false);
      return true;
    } catch (ReflectiveOperationException e) {
      if (e instanceof InvocationTargetException && e.getCause() instanceof SocketException) {
        return false;
      }
      throw new LinkageError("this JDK sets socket options in another way", e);
    }
  }
}
