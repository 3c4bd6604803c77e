package io.ringway.conformance.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** One of Ringway's channels, and its peer in the same process. */
record Connection(SocketChannel sender, Socket peer) implements AutoCloseable {
  enum Route {
    /** A {@code java.net.Socket} never reaches a provider, so it is a peer without Ringway. */
    PLAIN_PEER,
    RINGS
  }

  static Connection on(Route route) throws Exception {
    if (route == Route.PLAIN_PEER) {
      try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        return new Connection(
            SocketChannel.open(listener.getLocalSocketAddress()), listener.accept());
      }
    }
    Connection connection = yetToUpgrade();
    Await.until(
        "the sender is on rings",
        () -> {
          connection.sender.write(ByteBuffer.allocate(1));
          assertThat(connection.input().read()).isZero();
          return connection.count(Counter.TX_ACCELERATED_BYTES) > 0;
        });
    return connection;
  }

  static Connection yetToUpgrade() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      return new Connection(
          SocketChannel.open(listener.getLocalAddress()), listener.accept().socket());
    }
  }

  InputStream input() throws IOException {
    return peer.getInputStream();
  }

  long count(Counter counter) throws Exception {
    return ProcessStats.own().rowOf(sender).get(counter);
  }

  long writes() throws Exception {
    return count(Counter.TX_KERNEL_PACKETS) + count(Counter.TX_ACCELERATED_PACKETS);
  }

  @Override
  public void close() throws IOException {
    sender.close();
    peer.close();
  }
}
