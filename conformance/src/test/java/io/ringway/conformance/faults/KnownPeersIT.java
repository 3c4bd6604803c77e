package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Processes that have met before, and so find each other's new connections in their arena. */
@Tag("slow")
class KnownPeersIT {
  private static final int PORT = 7000;
  private static final int COUNT = 12;
  private static final int SPARE_DESCRIPTORS = 20;

  /** What a handshake or a new mapping would change. */
  private record Traces(long descriptors, List<Arenas.Region> mappings, long controlMessages) {
    static Traces of(Actor actor) throws IOException {
      return new Traces(
          actor.footprint().descriptors(),
          actor.arenas().mappings(),
          actor.child.standardError().lines().filter(line -> line.contains(" control ")).count());
    }
  }

  /**
   * Neither process has a descriptor to spare, so neither can bind a rendezvous name or visit one.
   * An offer lasts some 20 ms, which a busy machine may miss, so the test tries until one is taken.
   */
  @Test
  void aNewConnectionNeedsNoNameDescriptorMappingOrMessage() throws Exception {
    Jvm jvm = prompt().set("log.level", "control").prefix(List.of("prlimit", "--nofile=256"));
    try (Actor server = new Actor(jvm);
        Actor client = new Actor(jvm)) {
      Wire.onRings("first", server, client);
      Await.until("a connection reaches rings", () -> reachesRingsUnaided(server, client));
    }
  }

  private static boolean reachesRingsUnaided(Actor server, Actor client) throws Exception {
    server.must("spare", SPARE_DESCRIPTORS);
    client.must("spare", SPARE_DESCRIPTORS);
    Wire wire = Wire.open("next", server, client);
    server.must("spare", 0);
    client.must("spare", 0);
    List<Traces> before = List.of(Traces.of(server), Traces.of(client));
    assertThat(before).allMatch(traces -> traces.controlMessages > 0, "the first one was traced");
    for (int i = 0; i < 10; i++) {
      wire.talk();
    }
    boolean onRings = server.usesRings(wire.clientPort()) && client.usesRings(wire.clientPort());
    if (onRings) {
      assertThat(List.of(Traces.of(server), Traces.of(client))).isEqualTo(before);
    }
    wire.close();
    return onRings;
  }

  @Test
  void afterARunOfLongConnectionsTheNextNeedNotWaitForItsCount() throws Exception {
    Jvm jvm = prompt().set("upgrade.after", COUNT);
    try (Actor server = new Actor(jvm);
        Actor client = new Actor(jvm)) {
      for (int i = 0; i < 8; i++) {
        assertThat(isOnRingsAheadOfItsCount(server, client)).as("connection %d", i).isFalse();
      }
      // An offer lasts some 20 ms, which a busy machine may miss.
      Await.until("one is on rings early", () -> isOnRingsAheadOfItsCount(server, client));

      Wire slow = Wire.open("slow", server, client);
      client.must("write", slow.name(), 1);
      Thread.sleep(200); // The early offer lapses, and the count must take over.
      server.must("read", slow.name(), 1);
      finishAsALongOne(slow);

      Wire.open("brief", server, client).close();
      assertThat(isOnRingsAheadOfItsCount(server, client)).as("after a short one").isFalse();
    }
  }

  private static boolean isOnRingsAheadOfItsCount(Actor server, Actor client) throws Exception {
    Wire wire = Wire.open("next", server, client);
    for (int operations = 2; operations < COUNT; operations += 2) {
      wire.talk();
    }
    boolean onRings = server.usesRings(wire.clientPort());
    finishAsALongOne(wire);
    return onRings;
  }

  private static void finishAsALongOne(Wire wire) throws Exception {
    for (int i = 0; i < COUNT; i++) {
      wire.talk();
    }
    wire.awaitRings().close();
  }

  /** The client offers each link to the listener that it met last, which is often the wrong one. */
  @Test
  void aWrongGuessBetweenListenersThatShareAPortJoinsTheRightSockets() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor first = new Actor(prompt().in(network));
        Actor second = new Actor(prompt().in(network));
        Actor client = new Actor(prompt().in(network))) {
      first.listenOn(PORT);
      second.listenOn(PORT);
      List<Wire> wires = new ArrayList<>();
      int wrongGuesses = 0;
      for (int i = 0; wrongGuesses < 6 && i < 100; i++) {
        String name = "shared-" + i;
        int clientPort = (int) client.number("connect", name, PORT, 0);
        Await.until("a listener has it", () -> first.isCalled() || second.isCalled());
        Actor server = first.isCalled() ? first : second;
        assertThat(server.number("accept", name)).isEqualTo(clientPort);
        wires.add(new Wire(name, server, client, clientPort).awaitRings());
        wrongGuesses += i > 0 && wires.get(i - 1).server() != server ? 1 : 0;
      }

      assertThat(wrongGuesses).isEqualTo(6);
      for (Wire wire : wires) {
        wire.assertUnharmed();
      }
      Await.until(
          "the pages of offers that nobody took are given back",
          () ->
              first.poolInUse() + second.poolInUse() + client.poolInUse()
                  == (long) wires.size() * Arenas.PAGE_BYTES);
    }
  }

  /**
   * The old connection's server end still has bytes to read when its addresses come round again.
   */
  @Test
  void anOfferForAReusedAddressPairIsTakenByTheNewSocketAlone() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create();
        Actor server = new Actor(prompt().in(network));
        Child standIn = StandIn.jvm().in(network).start(StandIn.class)) {
      StandIn.dial(standIn, server);
      server.must("read", StandIn.NAME, 1);
      StandIn.walk(standIn, "meet, lead, session, bell, offer, accepted");
      Await.until("the two know each other", () -> server.links() == 1);

      int reused = StandIn.dial(standIn, server);
      StandIn.walk(standIn, "redial, post 2");
      server.must("read", StandIn.NAME, 1);
      Await.until("the old end has given up", () -> server.footprint().seesRendezvousFor(reused));
      assertThat(standIn.ask("answer")).isEqualTo(StandIn.UNANSWERED);
      assertThat(server.links()).isOne();

      assertThat(server.number("accept", StandIn.NAME)).isEqualTo(reused);
      server.must("read", StandIn.NAME, 1);
      Await.until("the new end has a link", () -> server.links() == 2);
      assertThat(standIn.ask("answer")).isEqualTo(StandIn.ANSWERED);
    }
  }

  private static Jvm prompt() {
    return Actor.brief(Jdk.first()).ringway().set("upgrade.after", 1);
  }
}
