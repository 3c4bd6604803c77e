package io.ringway.conformance.guest;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * A program that talks to itself over loopback, and answers each command with one line. It needs no
 * permission but for its sockets, and no module but java.base.
 */
public final class Chat implements Consumer<String> {
  private static final int ROUNDS = 40;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private SocketChannel client;
  private SocketChannel server;
  private Selector selector;
  private Socket near;
  private Socket far;
  private DatagramChannel sender;
  private DatagramChannel receiver;

  public static void main(String[] arguments) throws IOException {
    Chat chat = new Chat();
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      chat.accept(line);
    }
  }

  @Override
  public void accept(String command) {
    try {
      System.out.println(answer(command));
    } catch (IOException | SecurityException e) {
      e.printStackTrace();
      System.out.println(e.getClass().getName());
    }
  }

  @SuppressWarnings("removal")
  private String answer(String command) throws IOException {
    switch (command) {
      case "provider" -> {
        return SelectorProvider.provider().getClass().getName();
      }
      case "channel" -> {
        try (SocketChannel channel = SocketChannel.open()) {
          return channel.getClass().getPackageName();
        }
      }
      case "sandbox" -> System.setSecurityManager(new SecurityManager());
      case "tcp" -> overChannels();
      case "socket" -> overSockets();
      case "udp" -> overDatagrams();
      case "post" -> sender.send(ByteBuffer.allocate(1), receiver.getLocalAddress());
      case "collect" -> {
        receiver.socket().setSoTimeout(1);
        receiver.socket().receive(new DatagramPacket(new byte[1], 1));
      }
      case "pipe" -> overAPipe();
      case "wildcard" -> DatagramChannel.open().bind(new InetSocketAddress(0)).close();
      case "close" -> {
        client.close();
        server.close();
        selector.close();
      }
      default -> throw new IllegalArgumentException(command);
    }
    return "done";
  }

  private void overChannels() throws IOException {
    if (client == null) {
      try (ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT)) {
        client = SocketChannel.open(listener.getLocalAddress());
        server = listener.accept();
      }
      selector = Selector.open();
      server.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
    for (byte round = 0; round < ROUNDS; round++) {
      ByteBuffer echo = ByteBuffer.allocate(1);
      if (round == 0) {
        selector.select(key -> {}, 1); // A selector that sleeps needs its doorbell.
      }
      client.write(ByteBuffer.wrap(new byte[] {round}));
      while (server.read(echo) == 0) {
        selector.select(key -> {}, TIMEOUT_MILLIS);
      }
      server.write(echo.flip());
      client.read(echo.clear());
      check(round, echo.get(0));
    }
  }

  private void overSockets() throws IOException {
    if (near == null) {
      try (ServerSocket listener = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
        near = new Socket(ANY_PORT.getAddress(), listener.getLocalPort());
        far = listener.accept();
      }
    }
    for (byte round = 0; round < ROUNDS; round++) {
      near.getOutputStream().write(round);
      far.getOutputStream().write(far.getInputStream().read());
      check(round, near.getInputStream().read());
    }
  }

  private void overDatagrams() throws IOException {
    if (sender == null) {
      sender = DatagramChannel.open().bind(ANY_PORT);
      receiver = DatagramChannel.open().bind(ANY_PORT);
      receiver.socket().setSoTimeout(TIMEOUT_MILLIS);
    }
    for (byte round = 0; round < ROUNDS; round++) {
      sender.send(ByteBuffer.wrap(new byte[] {round}), receiver.getLocalAddress());
      DatagramPacket packet = new DatagramPacket(new byte[1], 1);
      receiver.socket().receive(packet);
      check(round, packet.getData()[0]);
    }
  }

  private static void overAPipe() throws IOException {
    Pipe pipe = Pipe.open();
    try (var sink = pipe.sink();
        var source = pipe.source();
        Selector waiting = Selector.open()) {
      source.configureBlocking(false).register(waiting, SelectionKey.OP_READ);
      sink.write(ByteBuffer.allocate(1));
      check(1, waiting.select(TIMEOUT_MILLIS));
    }
  }

  private static void check(int expected, int actual) {
    if (actual != expected) {
      throw new AssertionError(actual + " instead of " + expected);
    }
  }
}
