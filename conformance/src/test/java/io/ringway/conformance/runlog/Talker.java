package io.ringway.conformance.runlog;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Talks to itself over TCP and UDP, prints its TCP port, and exits at the end of its input. */
final class Talker {
  static final int MESSAGES = 300;
  static final int MESSAGE_BYTES = 64;
  static final int DATAGRAMS = 200;
  static final int DATAGRAM_BYTES = 512;
  static final int BYTES = MESSAGES * MESSAGE_BYTES + DATAGRAMS * DATAGRAM_BYTES;

  private Talker() {}

  public static void main(String[] arguments) throws IOException {
    if (System.getProperty("name") != null) {
      System.setProperty("sun.java.command", System.getProperty("name"));
    }
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    ServerSocketChannel listener = ServerSocketChannel.open().bind(anyPort);
    SocketChannel client = SocketChannel.open(listener.getLocalAddress());
    SocketChannel server = listener.accept();
    for (int i = 0; i < MESSAGES; i++) {
      client.write(ByteBuffer.allocate(MESSAGE_BYTES));
      if (i % 2 == 0) {
        server.read(ByteBuffer.allocate(MESSAGE_BYTES));
      } else {
        server.read(new ByteBuffer[] {ByteBuffer.allocate(4), ByteBuffer.allocate(MESSAGE_BYTES)});
      }
    }
    try (DatagramChannel receiver = DatagramChannel.open().bind(anyPort);
        DatagramChannel sender = DatagramChannel.open().connect(receiver.getLocalAddress())) {
      for (int i = 0; i < DATAGRAMS; i++) {
        sender.write(ByteBuffer.allocate(DATAGRAM_BYTES));
        receiver.receive(ByteBuffer.allocate(DATAGRAM_BYTES));
      }
    }
    System.out.println(listener.socket().getLocalPort());
    System.in.readAllBytes();
    client.close();
  }
}
