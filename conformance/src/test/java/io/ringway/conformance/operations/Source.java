package io.ringway.conformance.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.FileHandler;
import java.util.logging.LogManager;
import java.util.logging.Logger;

/** A program that obeys one command a line, and answers each with the bytes that it has sent. */
final class Source {
  static final int EXIT_STATUS = 7;
  private static final int PERIOD = 251;
  private static final int CHUNK_BYTES = 16_384;

  /** Chosen in {@code main}, as application servers choose theirs. */
  public static final class LateLogManager extends LogManager {}

  private static final class Connection {
    final SocketChannel channel;
    long offset;

    Connection(SocketChannel channel) {
      this.channel = channel;
    }
  }

  private final ByteBuffer pattern = ByteBuffer.allocateDirect(PERIOD + CHUNK_BYTES);
  private final List<Connection> connections = new ArrayList<>();
  private long sent;

  private Source() {
    for (int i = 0; i < pattern.capacity(); i++) {
      pattern.put(i, byteAt(i));
    }
  }

  static byte byteAt(long offset) {
    return (byte) (offset % PERIOD);
  }

  public static void main(String[] arguments) throws Exception {
    Source source = new Source();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      source.obey(line.split(" ", -1));
      System.out.println(source.sent);
    }
  }

  private void obey(String[] words) throws Exception {
    switch (words[0]) {
      case "connect" -> connect(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "send" -> send(Integer.parseInt(words[1]));
      case "pace" -> pace(Long.parseLong(words[1]));
      case "fill" -> fill(connections.get(0));
      case "send-until-broken" -> sendUntilBroken();
      case "churn" -> churn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "close" -> close();
      case "listen" -> ServerSocketChannel.open().close();
      case "add-handler" -> Logger.getLogger("").addHandler(new FileHandler(words[1]));
      case "configure-logging" -> configureLogging(words[1]);
      case "exit" -> System.exit(EXIT_STATUS);
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  private void connect(int port, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      connections.add(new Connection(SocketChannel.open(loopback(port))));
    }
  }

  private void send(int bytesEach) throws IOException {
    for (int left = bytesEach; left > 0; left -= CHUNK_BYTES) {
      for (Connection connection : connections) {
        write(connection, Math.min(left, CHUNK_BYTES));
      }
    }
  }

  /** Follows the clock until the next command, so a stall is made up for. */
  private void pace(long bytesPerSecond) throws Exception {
    long start = System.nanoTime();
    long before = sent;
    while (System.in.available() == 0) {
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      send((int) (before + (long) (seconds * (double) bytesPerSecond) - sent));
      Thread.sleep(2);
    }
  }

  private void fill(Connection connection) throws IOException {
    connection.channel.configureBlocking(false);
    int written;
    do {
      written = write(connection, CHUNK_BYTES);
    } while (written > 0);
    connection.channel.configureBlocking(true);
  }

  private void sendUntilBroken() throws IOException {
    try {
      send(Integer.MAX_VALUE);
    } catch (IOException peerIsGone) {
      close();
    }
  }

  private int write(Connection connection, int bytes) throws IOException {
    int from = (int) (connection.offset % PERIOD);
    int written = connection.channel.write(pattern.limit(from + bytes).position(from));
    connection.offset += written;
    sent += written;
    return written;
  }

  /** Short connections to itself, each reset at its end so that none lingers in TIME_WAIT. */
  private void churn(int count, int bytesEach) throws IOException {
    ByteBuffer received = ByteBuffer.allocateDirect(bytesEach);
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(loopback(0))) {
      for (int i = 0; i < count; i++) {
        try (SocketChannel client = SocketChannel.open(listener.getLocalAddress());
            SocketChannel server = listener.accept()) {
          write(new Connection(client), bytesEach);
          received.clear();
          while (received.hasRemaining()) {
            server.read(received);
          }
          server.setOption(StandardSocketOptions.SO_LINGER, 0);
        }
      }
    }
  }

  private void close() throws IOException {
    for (Connection connection : connections) {
      connection.channel.close();
    }
    connections.clear();
  }

  /** Works only if nothing has started java.util.logging yet. */
  private static void configureLogging(String logFile) throws IOException {
    Path file = Path.of("logging.properties");
    String handler = FileHandler.class.getName();
    Files.write(file, List.of("handlers=" + handler, handler + ".pattern=" + logFile));
    System.setProperty("java.util.logging.config.file", file.toString());
    System.setProperty("java.util.logging.manager", LateLogManager.class.getName());
    if (!(LogManager.getLogManager() instanceof LateLogManager)) {
      throw new IllegalStateException("the log manager was started before the program chose it");
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
