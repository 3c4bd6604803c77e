package io.ringway.conformance.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** One end of a connection, given "listen" or "connect" and an address. It sends a byte a line. */
final class Caller {
  static final int PORT = 7000;

  private Caller() {}

  public static void main(String[] arguments) throws IOException {
    InetSocketAddress address = new InetSocketAddress(arguments[1], PORT);
    SocketChannel channel;
    if (arguments[0].equals("listen")) {
      ServerSocketChannel listener = ServerSocketChannel.open().bind(address);
      System.out.println("listening");
      channel = listener.accept();
    } else {
      channel = SocketChannel.open(address);
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (input.readLine() != null) {
      System.out.println(channel.write(ByteBuffer.allocate(1)));
    }
  }
}
