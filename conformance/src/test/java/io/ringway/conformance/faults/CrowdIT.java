package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Snapshot;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Very many connections, at once or one after another. */
@Tag("slow")
class CrowdIT {
  private static final int CONNECTIONS = 10_000;
  private static final int FIRST = 100;
  private static final int IDLE_BYTES_EACH = 64 * 1024;

  private static final int SHARED_BYTES_EACH = 16 * 1024;

  /** What an arena keeps with no link: the ready queues in use, and the let-go words. */
  private static final int PEER_BYTES = 256 * 1024;

  private record Usage(long descriptors, long mappings, long residentBytes) {
    static Usage of(Child child) throws IOException {
      Footprint footprint = new Footprint(child.pid());
      return new Usage(footprint.descriptors(), footprint.mappings(), footprint.residentBytes());
    }
  }

  @Test
  void tenThousandIdleConnectionsCostLittleMemoryAndNoExtraDescriptor() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Child server = jvm(network).start(Crowd.class, "server");
        Child client = jvm(network).start(Crowd.class, "client")) {
      server.nextLine();
      openOnRings(client, FIRST);
      Map<Child, Usage> before = Map.of(server, Usage.of(server), client, Usage.of(client));
      openOnRings(client, CONNECTIONS);
      int added = CONNECTIONS - FIRST;
      Map<Child, Long> idle = new HashMap<>();
      for (Child end : before.keySet()) {
        Usage now = Usage.of(end);
        long each = (now.residentBytes - before.get(end).residentBytes) / added;
        System.out.println("Resident bytes for each idle connection: " + each);
        assertThat(each).isLessThanOrEqualTo(IDLE_BYTES_EACH);
        assertThat(now.descriptors - before.get(end).descriptors).isLessThanOrEqualTo(added + 4);
        assertThat(new Arenas(end.pid()).mappings())
            .hasSizeBetween(2, Arenas.MOST_MAPPINGS_PER_PEER);
        idle.put(end, new Footprint(end.pid()).sharedResidentBytes());
      }

      int busy = 200;
      client.ask("bulk " + busy);
      for (Child end : before.keySet()) {
        Footprint footprint = new Footprint(end.pid());
        Await.until(
            "the lanes that carried bulk are trimmed",
            () ->
                footprint.sharedResidentBytes() - idle.get(end) <= (long) busy * SHARED_BYTES_EACH);
        assertThat((footprint.residentBytes() - before.get(end).residentBytes) / added)
            .isLessThanOrEqualTo(IDLE_BYTES_EACH);
      }
      assertThat(client.ask("bulk " + busy)).as("trimmed lanes work").isEqualTo(Puppet.OK);
    }
  }

  @Test
  void connectionsThatKeepExchangingSmallMessagesStaySmallAlsoAfterABurst() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Child server = jvm(network).start(Crowd.class, "server");
        Child client = jvm(network).start(Crowd.class, "client")) {
      server.nextLine();
      openOnRings(client, FIRST);
      ProcessStats stats = ProcessStats.of(client);
      Arenas arenas = new Arenas(client.pid());
      long most = (long) FIRST * SHARED_BYTES_EACH;
      long before = stats.read().total(Counter.RX_ACCELERATED_BYTES);
      int rounds = 1000;

      client.ask("ping " + rounds);
      assertThat(stats.read().total(Counter.RX_ACCELERATED_BYTES) - before)
          .isEqualTo(64L * FIRST * rounds);
      assertThat(arenas.allocatedBytes()).isBetween((long) FIRST * Arenas.PAGE_BYTES, most);

      client.ask("bulk " + FIRST);
      assertThat(arenas.allocatedBytes()).as("the burst made lanes grow").isGreaterThan(most);
      Await.until(
          "the lanes shrink while the messages go on",
          () -> client.ask("ping 100").equals(Puppet.OK) && arenas.allocatedBytes() <= most);
      client.ask("ping " + rounds);
      assertThat(arenas.allocatedBytes()).isLessThanOrEqualTo(most);
      assertThat(stats.read().total(Counter.RING_KERNEL_RETURNS)).isZero();
    }
  }

  private static void openOnRings(Child client, int count) throws Exception {
    client.ask("open " + count);
    ProcessStats stats = ProcessStats.of(client);
    Await.until(
        count + " connections use rings both ways",
        () -> {
          client.ask("ping 1");
          return stats.connections().stream().filter(Actor::usesRings).count() == count;
        });
  }

  /** Every fourth is upgraded. Warming up takes the first tenth. */
  @Test
  void twoHundredThousandCyclesLeaveNothingBehind() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Child server = flatHeap(jvm(network)).start(Crowd.class, "server");
        Child client = flatHeap(jvm(network)).start(Crowd.class, "client")) {
      server.nextLine();
      client.ask("cycle 20000 4");
      Map<Child, Usage> before = Map.of(server, settled(server), client, settled(client));
      client.ask("cycle 180000 4");

      for (Child end : before.keySet()) {
        Usage now = settled(end);
        System.out.println("After 200,000 cycles: " + now + ", from " + before.get(end));
        assertThat(now.descriptors).isLessThanOrEqualTo(before.get(end).descriptors + 2);
        assertThat(now.mappings).isLessThanOrEqualTo(before.get(end).mappings + 16);
        assertThat(now.residentBytes).isLessThan(before.get(end).residentBytes + (8 << 20));
        Snapshot stats = ProcessStats.of(end).read();
        assertThat(stats.openRows(Scope.RING)).isEmpty();
        assertThat(stats.reasons())
            .filteredOn(tally -> tally.key().equals(Reason.NONE.key()))
            .singleElement()
            .satisfies(upgraded -> assertThat(upgraded.sockets()).isGreaterThan(45_000));
      }
    }
  }

  private static Usage settled(Child end) throws Exception {
    ProcessStats stats = ProcessStats.of(end);
    Await.until(
        "all is closed",
        () -> stats.connections().isEmpty() && stats.read().total(Counter.POOL_IN_USE) == 0);
    Arenas arenas = new Arenas(end.pid());
    Await.until("the free pages are gone", () -> arenas.allocatedBytes() <= PEER_BYTES);
    return Usage.of(end);
  }

  /** So small that a leak of a hundred bytes a cycle would not fit. */
  private static Jvm flatHeap(Jvm jvm) {
    return jvm.option("-Xms24m", "-Xmx24m", "-Xmn8m", "-XX:+AlwaysPreTouch")
        .option("-XX:+ExitOnOutOfMemoryError");
  }

  private static Jvm jvm(NetworkNamespace network) {
    return Actor.eager()
        .in(network)
        .option("-Xmn16m")
        .set("memory.limit", "4g")
        .set("exclude", Crowd.KERNEL_PORT);
  }
}
