package io.ringway.conformance.kinds;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.concurrent.Callable;

/** A listening socket of any {@link Kind}, by default on a loopback port of the kernel's choice. */
public record Listener<E extends Endpoint>(
    SocketAddress address, Callable<E> acceptor, Closeable socket) implements Closeable {
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  public E accept() throws Exception {
    return acceptor.call();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
