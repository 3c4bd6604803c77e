package io.ringway.conformance.harness;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Both ends of a blocking connection in a child JVM, shown to be on rings in both directions. */
public record RingPair(SocketChannel near, SocketChannel far) implements AutoCloseable {
  public static RingPair open() throws Exception {
    RingPair pair;
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      pair = new RingPair(SocketChannel.open(listener.getLocalAddress()), listener.accept());
    }
    ProcessStats stats = ProcessStats.own();
    Await.until(
        "both directions are on rings",
        () -> {
          pass(pair.near, pair.far);
          pass(pair.far, pair.near);
          Row row = stats.rowOf(pair.near);
          return row.get(Counter.RX_ACCELERATED_BYTES) > 0
              && row.get(Counter.TX_ACCELERATED_BYTES) > 0;
        });
    return pair;
  }

  private static void pass(SocketChannel from, SocketChannel to) throws IOException {
    from.write(ByteBuffer.allocate(1));
    to.read(ByteBuffer.allocate(1));
  }

  @Override
  public void close() throws IOException {
    try (near) {
      far.close();
    }
  }
}
