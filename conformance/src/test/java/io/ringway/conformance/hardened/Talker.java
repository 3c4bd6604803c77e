package io.ringway.conformance.hardened;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/**
 * An echo server or its client. The client talks until rings have brought it enough, and prints how
 * much. For each line of input it then waits for an echo that never comes, and prints how often it
 * slept meanwhile.
 */
final class Talker {
  static final int RING_BYTES = 50_000;

  private static final int PORT = 7000;
  private static final int MESSAGE_BYTES = 1000;
  private static final int IDLE_MILLIS = 500;

  private Talker() {}

  /** Takes "serve" or "call", and the server's address. */
  public static void main(String[] arguments) throws Exception {
    InetSocketAddress address = new InetSocketAddress(arguments[1], PORT);
    if (arguments[0].equals("serve")) {
      serve(address);
    } else {
      call(address);
    }
  }

  private static void serve(InetSocketAddress address) throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(address)) {
      System.out.println("listening");
      try (SocketChannel channel = listener.accept()) {
        ByteBuffer bytes = ByteBuffer.allocate(MESSAGE_BYTES);
        while (channel.read(bytes.clear()) >= 0) {
          channel.write(bytes.flip());
        }
      }
    }
  }

  private static void call(InetSocketAddress address) throws Exception {
    try (SocketChannel channel = SocketChannel.open(address);
        Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      ProcessStats stats = ProcessStats.own();
      Await.until(
          "rings carry the echoes",
          () -> {
            for (int i = 0; i < 20; i++) {
              exchange(channel, selector);
            }
            return stats.read().total(Counter.RX_ACCELERATED_BYTES) >= RING_BYTES;
          });
      System.out.println(stats.read().total(Counter.RX_ACCELERATED_BYTES));
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      while (input.readLine() != null) {
        long before = stats.read().total(Counter.SELECTOR_SLEEPS);
        selector.selectNow(); // Takes a wake-up that would end the wait at once.
        selector.select(IDLE_MILLIS);
        System.out.println(stats.read().total(Counter.SELECTOR_SLEEPS) - before);
      }
    }
  }

  private static void exchange(SocketChannel channel, Selector selector) throws IOException {
    ByteBuffer message = ByteBuffer.allocate(MESSAGE_BYTES).putLong(0, System.nanoTime());
    while (message.hasRemaining()) {
      channel.write(message);
    }
    ByteBuffer echo = ByteBuffer.allocate(MESSAGE_BYTES);
    while (echo.hasRemaining()) {
      selector.select(key -> {});
      if (channel.read(echo) < 0) {
        throw new IOException("the server has gone");
      }
    }
    if (!echo.flip().equals(message.flip())) {
      throw new IOException("the echo is wrong");
    }
  }
}
