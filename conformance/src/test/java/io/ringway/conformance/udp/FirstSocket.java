package io.ringway.conformance.udp;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Ways for a JVM to come to its first datagram socket. It prints one line, and waits. */
public final class FirstSocket {
  enum Way {
    AT_ONCE,
    INTERRUPTED,
    AFTER_A_LISTENER,
    AFTER_AN_ADAPTOR,
    BY_OWN_FACTORY,
    ONE_OF_MANY
  }

  static final int MANY = 50;

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final List<AutoCloseable> KEPT = new ArrayList<>();

  private FirstSocket() {}

  public static void main(String[] arguments) throws Exception {
    System.out.println(go(Way.valueOf(arguments[0])));
    System.in.transferTo(OutputStream.nullOutputStream());
  }

  private static Object go(Way way) throws IOException {
    switch (way) {
      case AT_ONCE -> {}
      case INTERRUPTED -> Thread.currentThread().interrupt();
      case AFTER_A_LISTENER -> KEPT.add(new ServerSocket(0, 1, LOOPBACK));
      case AFTER_AN_ADAPTOR -> KEPT.add(DatagramChannel.open().socket());
      case BY_OWN_FACTORY -> {
        return byOwnFactory();
      }
      case ONE_OF_MANY -> {
        echoToItself(); // With the first come those that the JDK keeps for the whole process.
        int before = socketsAndSelectors();
        for (int i = 0; i < MANY; i++) {
          echoToItself();
        }
        return socketsAndSelectors() - before;
      }
    }
    return echoToItself() + " " + Thread.interrupted();
  }

  private static int echoToItself() throws IOException {
    DatagramSocket socket = new DatagramSocket(0, LOOPBACK);
    KEPT.add(socket);
    DatagramPacket packet = new DatagramPacket(new byte[9], 9, socket.getLocalSocketAddress());
    socket.send(packet);
    socket.receive(packet);
    return packet.getLength();
  }

  @SuppressWarnings("deprecation")
  private static String byOwnFactory() throws IOException {
    DatagramSocket.setDatagramSocketImplFactory(
        () -> {
          throw new UnsupportedOperationException("the factory was asked");
        });
    KEPT.add(DatagramChannel.open().socket());
    try {
      return "ignored for " + echoToItself();
    } catch (UnsupportedOperationException asked) {
      return asked.getMessage();
    }
  }

  private static int socketsAndSelectors() {
    int count = 0;
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        String name = Files.readSymbolicLink(descriptor.toPath()).toString();
        count += name.startsWith("socket:") || name.startsWith("anon_inode:") ? 1 : 0;
      } catch (IOException ignored) {
        // The listing's own descriptor has closed.
      }
    }
    return count;
  }
}
