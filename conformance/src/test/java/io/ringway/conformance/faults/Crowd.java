package io.ringway.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** An echo server, or a client of many connections that takes commands as {@link Puppet} does. */
public final class Crowd {
  static final int RING_PORT = 7000;
  static final int KERNEL_PORT = 7001;

  private static final int BATCH = 100;
  private static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(64 * 1024);

  private Crowd() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("server")) {
      serve();
    }
    List<SocketChannel> open = new ArrayList<>();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      String[] words = line.split(" ", -1);
      int count = Integer.parseInt(words[1]);
      switch (words[0]) {
        case "open" -> {
          while (open.size() < count) {
            open.addAll(openBatch(RING_PORT, Math.min(BATCH, count - open.size())));
          }
        }
        case "ping" -> {
          for (int round = 0; round < count; round++) {
            ping(open);
          }
        }
        case "bulk" -> {
          for (SocketChannel channel : open.subList(0, count)) {
            echoMegabyte(channel);
          }
        }
        case "cycle" -> cycle(count, Integer.parseInt(words[2]));
        default -> throw new IllegalArgumentException(line);
      }
      System.out.println(Puppet.OK);
    }
  }

  private static List<SocketChannel> openBatch(int port, int count) throws IOException {
    List<SocketChannel> batch = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      batch.add(SocketChannel.open(Puppet.loopback(port)));
    }
    ping(batch);
    return batch;
  }

  private static void cycle(int count, int upgradeEvery) throws IOException {
    for (int batch = 0; batch < count / BATCH; batch++) {
      int port = batch % upgradeEvery == 0 ? RING_PORT : KERNEL_PORT;
      for (SocketChannel channel : openBatch(port, BATCH)) {
        // A reset leaves no port in TIME_WAIT.
        channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
      }
    }
  }

  private static void ping(List<SocketChannel> channels) throws IOException {
    for (SocketChannel channel : channels) {
      channel.write(BUFFER.clear().limit(64));
    }
    for (SocketChannel channel : channels) {
      readFully(channel, 64);
    }
  }

  /** More than a hot ring holds, so that the echo goes through the backlog too. */
  private static void echoMegabyte(SocketChannel channel) throws IOException {
    for (int i = 0; i < 16; i++) {
      channel.write(BUFFER.clear());
    }
    for (int i = 0; i < 16; i++) {
      readFully(channel, BUFFER.capacity());
    }
  }

  private static void readFully(SocketChannel channel, int bytes) throws IOException {
    BUFFER.clear().limit(bytes);
    while (BUFFER.hasRemaining()) {
      if (channel.read(BUFFER) < 0) {
        throw new AssertionError("the echo ended early");
      }
    }
  }

  private static void serve() throws IOException {
    Selector selector = Selector.open();
    for (int port : new int[] {RING_PORT, KERNEL_PORT}) {
      ServerSocketChannel listener = ServerSocketChannel.open().bind(Puppet.loopback(port), 1024);
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }
    System.out.println(Puppet.OK);
    while (true) {
      selector.select();
      for (SelectionKey key : selector.selectedKeys()) {
        if (key.channel() instanceof ServerSocketChannel listener) {
          for (SocketChannel next = listener.accept(); next != null; next = listener.accept()) {
            next.configureBlocking(false).register(selector, SelectionKey.OP_READ);
          }
        } else {
          echo((SocketChannel) key.channel());
        }
      }
      selector.selectedKeys().clear();
    }
  }

  private static void echo(SocketChannel channel) throws IOException {
    try {
      if (channel.read(BUFFER.clear()) < 0) {
        channel.close();
      }
    } catch (SocketException reset) {
      channel.close();
    }
    BUFFER.flip();
    while (BUFFER.hasRemaining()) {
      channel.write(BUFFER);
    }
  }
}
