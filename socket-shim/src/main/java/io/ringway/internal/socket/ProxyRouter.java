package io.ringway.internal.socket;

import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketImpl;
import org.jspecify.annotations.Nullable;

/**
 * Connects a {@link SocketImpl} as the JDK connects its own: directly, or through the SOCKS server
 * that the {@link java.net.ProxySelector} names. The JDK leaves that step out for the sockets of a
 * factory, so this class borrows the JDK's SOCKS client, which can drive any implementation.
 */
public final class ProxyRouter {
  private static final ThreadLocal<@Nullable SocketImpl> HANDED_OVER = new ThreadLocal<>();

  private final Constructor<?> socksClient;

  private ProxyRouter(Constructor<?> socksClient) {
    this.socksClient = socksClient;
  }

  public static ProxyRouter find() throws IOException {
    return new ProxyRouter(JdkInternals.socksClientConstructor());
  }

  /**
   * Whether the socket factory is being called by {@code new Socket(Proxy.NO_PROXY)}, whose socket
   * must not be routed. The JDK tells a factory nothing, but no other constructor calls it itself.
   */
  public static boolean callerWantsNoProxy() {
    return StackWalker.getInstance()
        .walk(frames -> frames.filter(f -> f.getClassName().startsWith("java.net.")).findFirst())
        .filter(caller -> caller.getMethodName().equals("<init>"))
        .isPresent();
  }

  /**
   * Has {@code firstHop} connect to the target or to its proxy, and speaks to the proxy through it.
   *
   * @return the peer that the program should see
   */
  InetSocketAddress connect(SocketImpl firstHop, SocketAddress target, int timeoutMillis)
      throws IOException {
    Socket socket = socketOn(around(firstHop));
    socket.connect(target, timeoutMillis);
    InetAddress peer = socket.getInetAddress();
    return peer != null
        ? new InetSocketAddress(peer, socket.getPort())
        : (InetSocketAddress) target;
  }

  /** The JDK's SOCKS client, which speaks through {@code firstHop}. */
  public SocketImpl around(SocketImpl firstHop) throws IOException {
    try {
      return (SocketImpl) socksClient.newInstance(firstHop);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot start the JDK's SOCKS client", e);
    }
  }

  /** Through our own factory: handing a socket its implementation would take a permission. */
  private static Socket socketOn(SocketImpl routed) {
    HANDED_OVER.set(routed);
    try {
      return new Socket();
    } finally {
      HANDED_OVER.remove();
    }
  }

  /** What the socket factory must return, if it is this class that is making a socket. */
  public static @Nullable SocketImpl handedOver() {
    return HANDED_OVER.get();
  }
}
