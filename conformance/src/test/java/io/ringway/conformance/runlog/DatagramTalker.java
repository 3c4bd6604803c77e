package io.ringway.conformance.runlog;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;

/** Sends datagrams to itself until it gets some input. */
final class DatagramTalker {
  private DatagramTalker() {}

  public static void main(String[] arguments) throws Exception {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (DatagramChannel receiver = DatagramChannel.open().bind(anyPort);
        DatagramChannel sender = DatagramChannel.open()) {
      while (System.in.available() == 0) {
        sender.send(ByteBuffer.allocate(Talker.DATAGRAM_BYTES), receiver.getLocalAddress());
        receiver.receive(ByteBuffer.allocate(Talker.DATAGRAM_BYTES));
        Thread.sleep(1);
      }
    }
  }
}
