package io.ringway.conformance.differential;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Routes;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Random calls on two DatagramSockets. Each hears only the other, since no order is promised
 * between senders, and too little is sent for any to be dropped.
 */
final class DatagramSequence {
  private static final int LARGEST = 1_500;

  /** With the kernel's overhead, well within a default receive buffer. */
  private static final int MOST_UNREAD = 20;

  private static final long PAUSE_NANOS = 150_000;

  private final SplittableRandom random;
  private final List<String> outcomes = new ArrayList<>();
  private final DatagramSocket[] sockets;
  private int sent;

  private DatagramSequence(long seed, DatagramSocket... sockets) {
    random = new SplittableRandom(seed);
    this.sockets = sockets;
  }

  static List<String> play(long seed) throws Exception {
    try (DatagramSocket one = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        DatagramSocket other = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      one.setSoTimeout(1);
      other.setSoTimeout(1);
      return new DatagramSequence(seed, one, other).playSteps();
    }
  }

  private List<String> playSteps() throws Exception {
    if (random.nextBoolean() && Variant.current().usesRings()) {
      awaitRing(sockets[0], sockets[1]);
      awaitRing(sockets[1], sockets[0]);
    }
    for (int left = KindSequence.UPGRADE_AFTER + random.nextInt(-3, 10); left > 0; left--) {
      for (int side = 0; side < 2; side++) {
        take(side, "send", 1);
        take(1 - side, "receive", 1);
      }
    }
    for (int left = random.nextInt(2 * MOST_UNREAD); left > 0; left--) {
      int pick = random.nextInt(16);
      String call =
          pick == 0 ? "connect" : pick == 1 ? "disconnect" : pick < 10 ? "send" : "receive";
      take(
          random.nextInt(2),
          call,
          random.nextInt(4) == 0 ? random.nextInt(2) : random.nextInt(LARGEST));
    }
    for (int side = 0; side < 2; side++) {
      while (!take(side, "receive", LARGEST).contains("Exception")) {
        // On to the timeout.
      }
    }
    return outcomes;
  }

  /** Half of the sequences begin on rings. The others race with the upgrade. */
  private static void awaitRing(DatagramSocket from, DatagramSocket to) throws Exception {
    ProcessStats stats = Routes.stats();
    long before = stats.read().total(Counter.RX_ACCELERATED_PACKETS);
    DatagramPacket probe = new DatagramPacket(new byte[1], 1);
    to.setSoTimeout((int) Await.PATIENCE.toMillis());
    Await.until(
        "a probe comes by ring",
        () -> {
          probe.setSocketAddress(to.getLocalSocketAddress());
          from.send(probe);
          to.receive(probe);
          return stats.read().total(Counter.RX_ACCELERATED_PACKETS) > before;
        });
    to.setSoTimeout(1);
  }

  private String take(int side, String call, int size) {
    if (Variant.current().usesRings()) {
      LockSupport.parkNanos(PAUSE_NANOS); // Lets the upgrade land within the sequence.
    }
    String outcome;
    try {
      outcome = callOn(sockets[side], sockets[1 - side].getLocalSocketAddress(), call, size);
    } catch (IOException e) {
      outcome = Step.describe(e);
    }
    outcomes.add("socket %d %s %d -> %s".formatted(side, call, size, outcome));
    return outcome;
  }

  private String callOn(DatagramSocket socket, SocketAddress peer, String call, int size)
      throws IOException {
    switch (call) {
      case "send" -> socket.send(new DatagramPacket(End.pattern(sent++, size), size, peer));
      case "connect" -> socket.connect(peer);
      case "disconnect" -> socket.disconnect();
      default -> {
        DatagramPacket packet = new DatagramPacket(new byte[size], size);
        socket.receive(packet);
        return "%d bytes with hash %08x, from the peer %b"
            .formatted(
                packet.getLength(),
                Arrays.hashCode(packet.getData()),
                peer.equals(packet.getSocketAddress()));
      }
    }
    return "done";
  }
}
