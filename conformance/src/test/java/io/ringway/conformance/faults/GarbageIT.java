package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.internal.stats.Counter;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A process's own stray writes land in the memory that it shares. */
@Tag("slow")
class GarbageIT {
  /** The header and the queues of a ring. Payload is not checked, as it is not on loopback. */
  private static final int BOOKKEEPING_BYTES = 32 * 1024;

  /** Too long for inline entries, so it makes its lane grow. */
  private static final int LONG_MESSAGE_BYTES = 8000;

  private static Actor server;
  private static Actor client;
  private static Wire healthy;
  private static Arenas.LinkMemory healthyLink;

  @BeforeAll
  static void startPair() throws Exception {
    server = new Actor();
    client = new Actor(Actor.brief(Jdk.last()).ringway().set("upgrade", "eager"));
    healthy = Wire.onRings("healthy", server, client);
    healthyLink = client.arenas().links().get(0);
  }

  @AfterEach
  void theNeighbourIsUnharmedAndTheSlotIsCleanForTheNextLink() throws Exception {
    healthy.assertUnharmed();
    awaitHealthyAlone();
    Wire next = Wire.onRings("next", server, client);
    client.must("write", "next", LONG_MESSAGE_BYTES);
    server.must("read", "next", LONG_MESSAGE_BYTES);
    next.assertUnharmed();
    next.close();
    awaitHealthyAlone();
  }

  private static void awaitHealthyAlone() throws Exception {
    Await.until(
        "one link's page is all that is in use",
        () -> server.poolInUse() + client.poolInUse() == Arenas.PAGE_BYTES);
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
  void garbageInAPageResetsThatConnectionAlone(String kind, String serverCall, String clientCall)
      throws Exception {
    long errors = errorCompletions();
    Wire wire = Wire.onRings(kind, server, client);
    server.must("block", serverCall, kind, Actor.FOREVER);
    client.must("block", clientCall, kind, Actor.FOREVER);

    client.must("scribble", newLink().page(), Arenas.PAGE_BYTES, kind);

    assertThat(server.ask("join", kind)).startsWith(Actor.RESET);
    assertThat(client.ask("join", kind)).startsWith(Actor.RESET);
    Await.until("the error is counted", () -> errorCompletions() > errors);
    wire.close();
  }

  /** Zeros look like an empty ring, so the loss shows only at the stream's end. */
  @ParameterizedTest
  @ValueSource(strings = {"noise", "zeros", "ones"})
  void garbageInAnExtentResetsThatConnectionAlone(String kind) throws Exception {
    long errors = errorCompletions();
    Wire wire = Wire.onRings(kind, server, client);
    long received = server.number("received", kind);
    client.must("write", kind, LONG_MESSAGE_BYTES);

    for (long extent : newLink().extents()) {
      client.must("scribble", extent, BOOKKEEPING_BYTES, kind);
    }
    client.ask("shutdown", kind);

    assertThat(server.ask("read", kind, Actor.FOREVER)).isEqualTo(Actor.RESET);
    assertThat(server.number("received", kind)).isEqualTo(received);
    Await.until("the error is counted", () -> errorCompletions() > errors);
    wire.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "zeros", "ones"})
  void garbageInTheBaseResetsThatPeersConnections(String kind) throws Exception {
    try (Actor faulty = new Actor()) {
      Wire.onRings("base", server, faulty);
      server.must("block", "select", "base");
      faulty.must("scribble", faulty.arenas().bases().get(0), Arenas.BASE_BYTES, kind);

      assertThat(server.ask("join", "base")).isEqualTo(Actor.RESET);
      server.must("close", "base");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "ones"})
  void garbageInTheOfferTablesAndLetGoWordsCostsNoConnection(String kind) throws Exception {
    try (Actor faultyServer = new Actor(Actor.brief(Jdk.first()).ringway());
        Actor faulty = new Actor(Actor.brief(Jdk.first()).ringway())) {
      Wire earlier = Wire.onRings("earlier", faultyServer, faulty);
      long tables = faulty.arenas().bases().get(0) + Arenas.OFFER_TABLES;
      faulty.must("scribble", tables, Arenas.BASE_BYTES - Arenas.OFFER_TABLES, kind);

      Wire.onRings("later", faultyServer, faulty).assertUnharmed();
      earlier.assertUnharmed();
    }
  }

  private static Arenas.LinkMemory newLink() throws Exception {
    List<Arenas.LinkMemory> links = client.arenas().links();
    assertThat(links).hasSize(2).contains(healthyLink);
    links.remove(healthyLink);
    return links.get(0);
  }

  private static long errorCompletions() throws Exception {
    return server.stats().read().total(Counter.RING_ERROR_COMPLETIONS)
        + client.stats().read().total(Counter.RING_ERROR_COMPLETIONS);
  }
}
