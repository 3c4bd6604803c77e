package io.ringway.conformance.offswitch;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.kinds.Kind;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the switch does to connections that come and go, and so are often in a handshake. */
@Tag("slow")
class ChurnIT extends Parties {
  private static final int CALLS = 100;

  private Party server;
  private Party client;

  @BeforeEach
  void startBoth() throws Exception {
    server = start(StreamCases.agent(Jdk.first()), ChurnNode.class);
    client = start(StreamCases.agent(Jdk.last()), ChurnNode.class);
  }

  @ParameterizedTest
  @EnumSource
  void everyAnswerIsRightWhereverASwitchLands(Kind kind) throws Exception {
    client.ask("keep-calling", kind, server.ask("listen", kind));
    awaitAcceleratedBytes();
    switchBackToBack(server, client);
    awaitAcceleratedBytes();
    client.ask("stop-calling");
    assertNothingIsKept();
  }

  @Test
  void aProcessThatStaysOffKeepsNoConnectionThatWasClosedOrDropped() throws Exception {
    String port = server.ask("listen", Kind.CHANNEL);
    client.ask("listen", Kind.CHANNEL); // A process has no switch until its first socket.
    client.accelerate(false);
    for (Kind kind : Kind.values()) {
      client.ask("call", kind, port, CALLS);
    }
    for (int i = 0; i < CALLS; i++) {
      client.ask("call-and-drop", port);
    }

    assertThat(client.total(Counter.SOCKETS_HELD)).isEqualTo((Kind.values().length + 1L) * CALLS);
    assertThat(server.total(Counter.SOCKETS_HELD)).as("those with a link").isPositive();
    assertThat(client.total(Counter.RX_ACCELERATED_BYTES)).isZero();
    assertThat(client.total(Counter.TX_ACCELERATED_BYTES)).isZero();
    assertNothingIsKept();

    client.accelerate(true);
    client.ask("keep-calling", Kind.CHANNEL, port);
    awaitAcceleratedBytes();
    Await.until("the count shows a stream that is open", () -> client.count("streams") > 0);
  }

  private void awaitAcceleratedBytes() throws Exception {
    for (Party.Way way : Party.Way.values()) {
      long before = client.total(way.accelerated);
      Await.until(way.accelerated + " grows", () -> client.total(way.accelerated) > before + 1000);
    }
  }

  private void assertNothingIsKept() throws Exception {
    for (Party end : List.of(client, server)) {
      Await.until("no stream is reachable", () -> end.count("streams") == 0);
      ProcessStats stats = ProcessStats.of(end.child());
      Await.until("no ring is open", () -> stats.read().openRows(Scope.RING).isEmpty());
      assertThat(end.total(Counter.RING_ERROR_COMPLETIONS)).isZero();
    }
  }
}
