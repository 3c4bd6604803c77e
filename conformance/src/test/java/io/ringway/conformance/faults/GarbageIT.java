package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.internal.stats.Counter;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A process's own stray writes land in the memory that it shares. */
@Tag("slow")
class GarbageIT {
  /** The header and the queues of a lane. Payload is not checked, as it is not on loopback. */
  private static final int BOOKKEEPING_BYTES = 32 * 1024;

  private static Actor server;
  private static Actor client;
  private static Wire healthy;

  @BeforeAll
  static void startPair() throws Exception {
    server = new Actor();
    client = new Actor(Actor.brief(Jdk.last()).ringway().set("upgrade", "eager"));
    healthy = Wire.onRings("healthy", server, client);
  }

  @AfterAll
  static void stopPair() throws Exception {
    try (Actor first = server;
        Actor second = client) {
      first.child.finish();
      second.child.finish();
    }
  }

  @ParameterizedTest
  @CsvSource({"noise, read, select", "zeros, select, read", "ones, write, write"})
  void garbageInARingResetsThatConnectionAlone(String kind, String serverCall, String clientCall)
      throws Exception {
    long errors = errorCompletions();
    List<Footprint.Region> others = client.footprint().regions(Footprint.LINK);
    Wire wire = Wire.onRings(kind, server, client);
    List<Footprint.Region> links = client.footprint().regions(Footprint.LINK);
    links.removeAll(others);
    server.must("block", serverCall, kind, Actor.FOREVER);
    client.must("block", clientCall, kind, Actor.FOREVER);

    Footprint.Region link = links.get(0);
    client.must("scribble", link.address(), BOOKKEEPING_BYTES, kind);
    client.must("scribble", link.address() + link.bytes() / 2, BOOKKEEPING_BYTES, kind);

    assertThat(server.ask("join", kind)).startsWith(Actor.RESET);
    assertThat(client.ask("join", kind)).startsWith(Actor.RESET);
    Await.until("the error is counted", () -> errorCompletions() > errors);
    healthy.assertUnharmed();
    wire.close();
    Await.until("it is unmapped", () -> client.footprint().regions(Footprint.LINK).equals(others));
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "zeros"})
  void garbageInTheBellsResetsThatPeersConnections(String kind) throws Exception {
    try (Actor faulty = new Actor()) {
      Wire.onRings("bells", server, faulty);
      server.must("block", "select", "bells");
      Footprint.Region bells = faulty.footprint().regions(Footprint.BELLS).get(0);
      faulty.must("scribble", bells.address(), bells.bytes(), kind);

      assertThat(server.ask("join", "bells")).isEqualTo(Actor.RESET);
      server.must("close", "bells");
      healthy.assertUnharmed();
    }
  }

  private static long errorCompletions() throws Exception {
    return server.stats().read().total(Counter.RING_ERROR_COMPLETIONS)
        + client.stats().read().total(Counter.RING_ERROR_COMPLETIONS);
  }
}
