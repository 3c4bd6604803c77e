package io.ringway.conformance.differential;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jvm;
import java.io.File;
import java.io.FileDescriptor;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
  private static final int TCP_NOTSENT_LOWAT = 25;
  private static final int POLLOUT = 4;
  private static final Map<String, Method> NATIVES = natives();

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

  /** Chooses Reno for the TCP sockets that are open now. Does nothing unless enabled. */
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

  /**
   * Returns once the kernel holds nothing back. Acknowledgements on demand mostly see to that, but
   * a half-closed socket gives none, and its peer's full window then has to wait for the timer.
   */
  void flush() {
    sockets.forEach(descriptor -> set(descriptor, TCP_QUICKACK, 1));
    for (int descriptor : sockets) {
      // With this mark, a socket is writable only while it has no unsent byte.
      if (set(descriptor, TCP_NOTSENT_LOWAT, 1) && call("remotePort", descriptor)) {
        call("poll", descriptor, POLLOUT, Await.PATIENCE.toMillis());
      }
    }
  }

  private static boolean set(int descriptor, int option, int value) {
    return call("setIntOption0", descriptor, false, IPPROTO_TCP, option, value, false);
  }

  /** False if the descriptor is not, or no longer, a socket that allows the call. */
  private static boolean call(String name, int descriptor, Object... more) {
    try {
      Constructor<FileDescriptor> wrap = FileDescriptor.class.getDeclaredConstructor(int.class);
      wrap.setAccessible(true);
      Object[] arguments =
          Stream.concat(Stream.of(wrap.newInstance(descriptor)), Stream.of(more)).toArray();
      Method method = NATIVES.get(name);
      method.setAccessible(true);
      method.invoke(null, arguments);
      return true;
    } catch (ReflectiveOperationException e) {
      if (e instanceof InvocationTargetException && e.getCause() instanceof SocketException) {
        return false;
      }
      throw new LinkageError("this JDK makes its socket calls in another way", e);
    }
  }

  private static Map<String, Method> natives() {
    try {
      return Stream.of(Class.forName("sun.nio.ch.Net").getDeclaredMethods())
          .filter(method -> Modifier.isNative(method.getModifiers()))
          .collect(Collectors.toMap(Method::getName, method -> method, (first, other) -> first));
    } catch (ClassNotFoundException e) {
      throw new LinkageError("this JDK makes its socket calls in another way", e);
    }
  }
}
