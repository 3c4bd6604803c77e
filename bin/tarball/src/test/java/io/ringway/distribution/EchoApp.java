package io.ringway.distribution;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;

/**
 * An ordinary NIO program. With no argument it prints a port and echoes to one client. With a port
 * it is that client, and checks echoes until a byte arrives on its standard input.
 */
final class EchoApp {
  private static final int MESSAGE_BYTES = 1000;
  private static final int MAX_MESSAGES = 50_000;

  private EchoApp() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      serve();
    } else {
      call(Integer.parseInt(arguments[0]), () -> System.in.available() > 0);
    }
  }

  private static void serve() throws IOException {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(loopback(0))) {
      System.out.println(listener.socket().getLocalPort());
      try (SocketChannel channel = listener.accept()) {
        ByteBuffer bytes = ByteBuffer.allocate(MESSAGE_BYTES);
        while (channel.read(bytes.clear()) >= 0) {
          channel.write(bytes.flip());
        }
      }
    }
  }

  static void call(int port, Callable<Boolean> toldToStop) throws Exception {
    try (SocketChannel channel = SocketChannel.open(loopback(port))) {
      System.out.println("connected");
      for (int i = 0; i < MAX_MESSAGES && !toldToStop.call(); i++) {
        channel.write(ByteBuffer.allocate(MESSAGE_BYTES).putInt(0, i));
        ByteBuffer echo = ByteBuffer.allocate(MESSAGE_BYTES);
        while (echo.hasRemaining() && channel.read(echo) >= 0) {}
        if (echo.hasRemaining() || echo.getInt(0) != i) {
          throw new IOException("echo " + i + " is wrong");
        }
        Thread.sleep(1);
      }
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
