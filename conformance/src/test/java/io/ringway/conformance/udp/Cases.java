package io.ringway.conformance.udp;

import io.ringway.conformance.harness.Await;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The fixture of the cases that run inside a Ringway JVM: two sockets with a ring between them. */
abstract class Cases {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<AutoCloseable> owned = new ArrayList<>();
  DatagramChannel sender;
  DatagramChannel receiver;
  SocketAddress target;

  @BeforeEach
  final void openPair() throws Exception {
    sender = bound();
    receiver = bound();
    target = receiver.getLocalAddress();
    Rings.warmUp(sender, receiver);
  }

  @AfterEach
  final void closeEverything() throws Exception {
    for (AutoCloseable resource : owned) {
      resource.close();
    }
  }

  final <T extends AutoCloseable> T own(T resource) {
    owned.add(resource);
    return resource;
  }

  final DatagramChannel bound() throws IOException {
    return own(DatagramChannel.open()).bind(new InetSocketAddress(LOOPBACK, 0));
  }

  /** A socket of the JDK's own, which no provider sees. */
  final DatagramSocket plain() throws IOException {
    return own(new DatagramSocket(0, LOOPBACK));
  }

  static ByteBuffer number(int value) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(0, value);
  }

  static DatagramPacket packet(int value, SocketAddress target) {
    return new DatagramPacket(number(value).array(), Integer.BYTES, target);
  }

  static int next(DatagramChannel channel) throws Exception {
    ByteBuffer buffer = ByteBuffer.allocate(Integer.BYTES);
    Await.until("a datagram comes", () -> channel.receive(buffer) != null);
    return buffer.getInt(0);
  }
}
