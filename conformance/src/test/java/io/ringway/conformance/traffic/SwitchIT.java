package io.ringway.conformance.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.traffic.Peer.Style;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** With the default upgrade policy, every byte arrives in order across the switch. */
@Tag("slow")
class SwitchIT {
  private static final long MIB = 1 << 20;
  private static final long BYTES_EACH = Effort.times(2, 32) * MIB;

  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  void bytesCrossTheSwitchInOrderAndThenStayOffTheLoopbackDevice(String rq) throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Exchange exchange =
            new Exchange(
                ringway(Jdk.first(), rq).in(network), ringway(Jdk.last(), rq).in(network))) {
      exchange.awaitRings();
      long before = network.bytesSent("lo");
      exchange.run(BYTES_EACH);
      long during = network.bytesSent("lo") - before;

      // The connection that filled the kernel's buffers still probes its closed window.
      assertThat(during).isLessThan(2 * Peer.BUSY * BYTES_EACH / 100);
      assertSwitchedAndFinish(exchange, rq, rq);
    }
  }

  @Test
  @Tag("smoke")
  void endsWithDifferentSettingsWorkTogether() throws Exception {
    Jvm server = ringway(Jdk.last(), "regular").set("rq.depth", 4).set("cq.depth", 8);
    Jvm client =
        ringway(Jdk.first(), "striding").set("rq.stride.size", 4096).set("upgrade.after", 40);
    try (Exchange exchange = new Exchange(server, client)) {
      exchange.awaitRings();
      exchange.run(BYTES_EACH);
      assertSwitchedAndFinish(exchange, "regular", "striding");
    }
  }

  @ParameterizedTest
  @EnumSource
  void endsOfOneStyleWorkOverIpv6WithSmallStridingBuffers(Style style) throws Exception {
    Jvm server = ringway(Jdk.last(), "striding").set("rq.stride.count", 8).set("rq.depth", 64);
    Jvm client = ringway(Jdk.first(), "regular");
    try (NetworkNamespace network = NetworkNamespace.create();
        Exchange exchange =
            new Exchange(server.in(network), style, client.in(network), style, "::1")) {
      exchange.awaitRings();
      exchange.run(BYTES_EACH);
      assertSwitchedAndFinish(exchange, "striding", "regular");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPlainPeerGetsTheSameBytesThroughTheKernel(boolean ringwayServes) throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create()) {
      Jvm ringway = Jvm.on(Jdk.first()).ringway().in(network);
      Jvm plain = Jvm.on(Jdk.last()).in(network);
      try (Exchange exchange =
          ringwayServes ? new Exchange(ringway, plain) : new Exchange(plain, ringway)) {
        Child end = ringwayServes ? exchange.server : exchange.client;
        ProcessStats stats = ProcessStats.of(end);
        exchange.awaitBusyConnections(
            end, "the peer is known to be plain", row -> row.reason().equals("plain_peer"));
        long before = network.bytesSent("lo");
        exchange.run(BYTES_EACH);
        exchange.finish();

        assertThat(network.bytesSent("lo") - before).isGreaterThan(Peer.BUSY * BYTES_EACH);
        assertThat(stats.read().acceleratedBytes()).isZero();
      }
    }
  }

  private static Jvm ringway(Jdk jdk, String rq) {
    return Jvm.on(jdk).ringway().set("rq", rq);
  }

  private static void assertSwitchedAndFinish(Exchange exchange, String serverRq, String clientRq)
      throws Exception {
    assertSwitched(ProcessStats.of(exchange.server), serverRq);
    assertSwitched(ProcessStats.of(exchange.client), clientRq);
    exchange.finish();
  }

  private static void assertSwitched(ProcessStats stats, String rq) throws Exception {
    assertThat(stats.connections().subList(0, Peer.BUSY))
        .allSatisfy(
            row -> {
              assertThat(row.get(Counter.RX_ACCELERATED_BYTES)).isPositive();
              assertThat(row.get(Counter.TX_ACCELERATED_BYTES)).isPositive();
            });
    assertThat(stats.read().total(Counter.RX_KERNEL_BYTES)).as("before the switch").isPositive();
    assertThat(stats.read().openRows(Scope.RING)).extracting(Row::name).containsOnly(rq);
    Await.until(
        "the unread connection has filled its ring",
        () -> stats.connections().get(Peer.UNREAD_LATE).get(Counter.TX_ACCELERATED_BYTES) > MIB);
  }
}
