package io.ringway.conformance.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * An ordinary NIO program that obeys one command a line: a verb, a connection's number and perhaps
 * a count. Every stream is the same known sequence, and every byte read is checked against it.
 */
final class Host {
  static final int PORT = 7000;
  static final int CONNECTIONS = 2;

  private static final int PERIOD = 251;

  /** Late enough for a flush that was just another shutdown hook to miss it. */
  private static final long HOOK_DELAY_MILLIS = 300;

  private final SocketChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(100_000);
  private long sent;
  private long received;

  private Host(SocketChannel channel) {
    this.channel = channel;
  }

  /** Takes "listen" or "connect", and the server's address. */
  public static void main(String[] arguments) throws Exception {
    List<Host> ends = new ArrayList<>();
    InetSocketAddress address = new InetSocketAddress(arguments[1], PORT);
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      boolean listens = arguments[0].equals("listen");
      if (listens) {
        listener.bind(address);
        System.out.println("listening");
      }
      for (int i = 0; i < CONNECTIONS; i++) {
        ends.add(new Host(listens ? listener.accept() : SocketChannel.open(address)));
      }
    }
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", -1);
      long count = words.length > 2 ? Long.parseLong(words[2]) : Long.MAX_VALUE;
      System.out.println(ends.get(Integer.parseInt(words[1])).obey(words[0], count));
    }
  }

  private Object obey(String verb, long count) throws IOException {
    return switch (verb) {
      case "write" -> write(count);
      case "read" -> read(count);
      case "fill" -> {
        channel.configureBlocking(false);
        long taken = write(count);
        channel.configureBlocking(true);
        yield taken;
      }
      case "close" -> {
        channel.close();
        yield "closed";
      }
      case "read-in-background" -> {
        Thread reader = new Thread(() -> System.out.println(read(count)));
        reader.setDaemon(true);
        reader.start();
        yield "reading";
      }
      case "write-in-background" -> {
        Thread writer = new Thread(() -> writeAfter(0, count));
        writer.setDaemon(true);
        writer.start();
        yield "writing";
      }
      case "select" -> selectToTheEnd();
      case "write-at-exit" -> {
        Runtime.getRuntime()
            .addShutdownHook(new Thread(() -> writeAfter(HOOK_DELAY_MILLIS, count)));
        yield "hooked";
      }
      default -> throw new IllegalArgumentException(verb);
    };
  }

  /** Discards the input. Returns how many selections led to an empty read, and how it ended. */
  private String selectToTheEnd() {
    long empty = 0;
    try (Selector selector = Selector.open()) {
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      for (int read = 0; read >= 0; empty += read == 0 ? 1 : 0) {
        selector.select(key -> {});
        read = channel.read(buffer.clear());
      }
      return empty + " end";
    } catch (IOException e) {
      return empty + " " + e.getMessage();
    }
  }

  private void writeAfter(long millis, long count) {
    try {
      Thread.sleep(millis);
      write(count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private long write(long count) throws IOException {
    long start = sent;
    for (int written = 1; written > 0 && sent - start < count; sent += written) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), count - (sent - start)));
      for (int i = 0; i < buffer.limit(); i++) {
        buffer.put(i, (byte) ((sent + i) % PERIOD));
      }
      written = channel.write(buffer);
    }
    return sent - start;
  }

  /** The count of bytes read, and what stopped the reading. */
  private String read(long count) {
    long start = received;
    try {
      while (received - start < count) {
        buffer.clear().limit((int) Math.min(buffer.capacity(), count - (received - start)));
        if (channel.read(buffer) < 0) {
          return (received - start) + " end";
        }
        for (int i = 0; i < buffer.position(); i++, received++) {
          if (buffer.get(i) != (byte) (received % PERIOD)) {
            return (received - start) + " garbage";
          }
        }
      }
      return count + " read";
    } catch (IOException e) {
      return (received - start) + " " + e.getMessage();
    }
  }
}
