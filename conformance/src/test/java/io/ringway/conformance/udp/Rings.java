package io.ringway.conformance.udp;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.Variant;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.HashSet;
import java.util.Set;

/** Puts datagrams on rings and checks their path, since the kernel would pass every test. */
public final class Rings {
  private static ProcessStats stats;

  private Rings() {}

  /** Sends probes between two blocking channels until one has taken this variant's path. */
  public static void warmUp(DatagramChannel sender, DatagramChannel receiver) throws Exception {
    warmUp(sender, receiver, receiver.getLocalAddress());
  }

  /** Returns the source address that the receiver saw. */
  static SocketAddress warmUp(
      DatagramChannel sender, DatagramChannel receiver, SocketAddress target) throws Exception {
    if (!Variant.current().usesRings()) {
      return probe(sender, receiver, target);
    }
    long before = count(receiver, Counter.RX_ACCELERATED_PACKETS);
    Set<SocketAddress> sources = new HashSet<>();
    Await.until(
        "a probe comes by ring",
        () -> {
          sources.add(probe(sender, receiver, target));
          return count(receiver, Counter.RX_ACCELERATED_PACKETS) > before;
        });
    Row socket = rowOf(receiver);
    assertThat(socket.path()).isEqualTo("shm");
    assertThat(snapshot().openRows(Scope.RING))
        .filteredOn(ring -> ring.socketId() == socket.id())
        .extracting(Row::name)
        .containsOnly(Variant.current().ringName());
    assertThat(sources).as("the source is the same on both paths").hasSize(1);
    return sources.iterator().next();
  }

  static SocketAddress probe(DatagramChannel sender, DatagramChannel receiver, SocketAddress target)
      throws IOException {
    sender.send(ByteBuffer.allocate(1), target);
    return receiver.receive(ByteBuffer.allocate(1));
  }

  /** Runs the action, during which nothing may reach the receiver through the kernel. */
  public static void assertOnRings(DatagramChannel receiver, Background.Action action)
      throws Exception {
    boolean rings = Variant.current().usesRings();
    long before = rings ? count(receiver, Counter.RX_KERNEL_PACKETS) : 0;
    action.run();
    if (rings) {
      assertThat(count(receiver, Counter.RX_KERNEL_PACKETS)).isEqualTo(before);
    }
  }

  static long count(DatagramChannel channel, Counter counter) throws Exception {
    return rowOf(channel).get(counter);
  }

  static Row rowOf(DatagramChannel channel) throws Exception {
    return rowOf(channel.getLocalAddress());
  }

  static Row rowOf(SocketAddress local) throws Exception {
    return snapshot().openRows(Scope.SOCKET).stream()
        .filter(row -> row.protocol().equals("udp") && local.equals(row.local()))
        .findFirst()
        .orElseThrow(() -> new AssertionError("the stats do not list " + local));
  }

  static synchronized Snapshot snapshot() throws Exception {
    if (stats == null) {
      stats = ProcessStats.own();
    }
    return stats.read();
  }
}
