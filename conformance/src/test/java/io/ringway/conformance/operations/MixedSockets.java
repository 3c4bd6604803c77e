package io.ringway.conformance.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Talks to itself over channels and over java.net.Socket. It answers each command with a line. */
final class MixedSockets {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static final List<Closeable> held = new ArrayList<>();

  private MixedSockets() {}

  public static void main(String[] args) throws IOException {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      System.out.println(
          switch (line) {
            case "channels" -> channels();
            case "sockets" -> sockets();
            case "limbo" -> limbo();
            case "churn" -> churn();
            default -> throw new IllegalArgumentException(line);
          });
    }
  }

  /** Moves 200 bytes, counting both ends. */
  private static int channels() throws IOException {
    ServerSocketChannel listener = hold(ServerSocketChannel.open().bind(ANY_PORT));
    send(hold(SocketChannel.open(listener.getLocalAddress())), hold(listener.accept()));
    return listener.socket().getLocalPort();
  }

  /** Moves 19,800 bytes, counting both ends. */
  private static int sockets() throws IOException {
    ServerSocket listener = hold(new ServerSocket(0, 1, ANY_PORT.getAddress()));
    hold(new Socket(ANY_PORT.getAddress(), listener.getLocalPort()))
        .getOutputStream()
        .write(new byte[9900]);
    hold(listener.accept()).getInputStream().readNBytes(9900);
    return listener.getLocalPort();
  }

  /** Leaves one channel connected but unfinished, and one closed but held by a selector. */
  private static int limbo() throws IOException {
    ServerSocketChannel listener = hold(ServerSocketChannel.open().bind(ANY_PORT));
    SocketChannel closed = SocketChannel.open(listener.getLocalAddress());
    send(closed, hold(listener.accept()));
    closed.configureBlocking(false).register(hold(Selector.open()), SelectionKey.OP_READ);
    closed.close();
    SocketChannel pending = hold(SocketChannel.open());
    pending.configureBlocking(false);
    pending.connect(listener.getLocalAddress());
    return hold(listener.accept()).write(ByteBuffer.allocate(100));
  }

  /** Opens and closes channels in the background, up to a bound. */
  private static int churn() throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT);
    Thread thread =
        new Thread(
            () -> {
              for (int i = 0; i < 10_000; i++) {
                try (SocketChannel client = SocketChannel.open(listener.getLocalAddress());
                    SocketChannel server = listener.accept()) {
                  send(client, server);
                  Thread.sleep(i % 4 / 3);
                } catch (IOException | InterruptedException e) {
                  throw new IllegalStateException(e);
                }
              }
            });
    thread.setDaemon(true);
    thread.start();
    return listener.socket().getLocalPort();
  }

  private static void send(SocketChannel from, SocketChannel to) throws IOException {
    from.write(ByteBuffer.allocate(100));
    for (ByteBuffer in = ByteBuffer.allocate(100); in.hasRemaining(); ) {
      to.read(in);
    }
  }

  private static <T extends Closeable> T hold(T socket) {
    held.add(socket);
    return socket;
  }
}
