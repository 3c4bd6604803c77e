package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One process meets a series of dying and misbehaving peers, and keeps a healthy one throughout.
 */
@Tag("slow")
class HandshakeFaultsIT {
  private static final String NAME = StandIn.NAME;
  private static final String AS_LEADER = "meet, lead, session, bell, offer, accepted";
  private static final String AS_FOLLOWER = "meet, follow, bell, offered, accept";
  private static final String SWITCH = ", invite, switch " + StandIn.KERNEL_BYTES;

  private static Actor survivor;
  private static Actor bystander;
  private static Wire healthy;
  private static long descriptors;
  private static long poolInUse;
  private static List<Arenas.Region> mappings;

  @BeforeAll
  static void startSurvivor() throws Exception {
    survivor = new Actor(Actor.brief(Jdk.last()).ringway().set("upgrade.after", 1));
    bystander = new Actor();
    healthy = Wire.onRings("healthy", survivor, bystander);
    descriptors = survivor.footprint().descriptors();
    poolInUse = survivor.poolInUse();
    mappings = survivor.arenas().mappings();
  }

  @AfterEach
  void nothingElseIsHarmedOrLeft() throws Exception {
    survivor.must("close", NAME);
    healthy.assertUnharmed();
    Footprint footprint = survivor.footprint();
    Await.until("the link is gone", () -> survivor.links() == 1);
    Await.until("its page is given back", () -> survivor.poolInUse() == poolInUse);
    Await.until("the arena is unmapped", () -> survivor.arenas().mappings().equals(mappings));
    Await.until("its descriptors are closed", () -> footprint.descriptors() <= descriptors);
  }

  @AfterAll
  static void stopSurvivor() throws Exception {
    try (Actor first = survivor;
        Actor second = bystander) {
      first.child.finish();
      second.child.finish();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bind",
        "meet",
        "meet, lead",
        "meet, lead, session",
        "meet, lead, session, bell",
        "meet, lead, session, bell, offer",
        AS_LEADER + ", invite",
        AS_LEADER + SWITCH,
        "bind, meet, follow",
        "bind, meet, follow, bell, offered",
        AS_FOLLOWER,
        AS_FOLLOWER + SWITCH
      })
  void aPeerKilledDuringTheUpgradeLeavesItsBytesAndACleanEnd(String steps) throws Exception {
    try (Child standIn = StandIn.jvm().start(StandIn.class)) {
      begin(standIn, steps);
      survivor.must("block", "read", NAME, Actor.FOREVER);
      standIn.kill();

      assertThat(survivor.ask("join", NAME)).isEqualTo(Puppet.END);
      assertThat(survivor.number("received", NAME)).isEqualTo(StandIn.KERNEL_BYTES);
      assertThat(survivor.ask("write", NAME, Actor.FOREVER))
          .isIn("Broken pipe", Actor.RESET_ON_WRITE);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, StandIn.KERNEL_BYTES + 1, -9})
  void aFalseCountOfKernelBytesEndsInAReset(int claimed) throws Exception {
    try (Child standIn = StandIn.jvm().start(StandIn.class)) {
      begin(standIn, AS_LEADER + ", switch " + claimed);
      standIn.kill();

      assertThat(survivor.ask("read", NAME, Actor.FOREVER)).isEqualTo(Actor.RESET);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "an unknown type, deadbeef, read",
    "a bell with an impossible token, 0000000700000001, select",
    "a second session, 000000020000004000000200000000080000020000400000, write"
  })
  void garbageOnTheControlSocketResetsThatPeersConnections(String what, String hex, String call)
      throws Exception {
    try (Child standIn = StandIn.jvm().start(StandIn.class)) {
      int port = begin(standIn, AS_LEADER + SWITCH);
      survivor.must("read", NAME, StandIn.KERNEL_BYTES - 1);
      standIn.ask("ring");
      Await.until(
          "the survivor writes to the ring",
          () -> {
            survivor.must("write", NAME, 1);
            return survivor.row(port).get(Counter.TX_ACCELERATED_BYTES) > 0;
          });
      survivor.must("block", call, NAME, Actor.FOREVER);
      StandIn.walk(standIn, "say " + hex + ", hear");

      assertThat(survivor.ask("join", NAME)).as(what).startsWith(Actor.RESET);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "meet, greet 1, hear | PROTOCOL_VERSION",
        "meet, greet 4, hear | PROTOCOL_VERSION",
        "meet, say deadbeef, hear | HANDSHAKE_FAILED",
        "meet, lead, session 4096 | HANDSHAKE_FAILED",
        "meet, lead, session, bell, offer 1 | HANDSHAKE_FAILED"
      })
  void aPeerThatCannotBeUnderstoodStaysOnTheKernel(String steps, Reason reason) throws Exception {
    try (Child standIn = StandIn.jvm().start(StandIn.class)) {
      assertStaysOnKernel(begin(standIn, steps), reason);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"meet", "bind, meet"})
  void anotherUserIsGivenNoDescriptor(String steps) throws Exception {
    try (Child standIn = StandIn.jvm().asUser(54_321).start(StandIn.class)) {
      int port = begin(standIn, steps);

      assertThat(standIn.ask("hear")).isEqualTo("0 descriptors");
      assertStaysOnKernel(port, Reason.UNTRUSTED_UID);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "meet, follow, forge | UNPROVEN_PEER",
        "bind, meet, follow, forge | UNPROVEN_PEER",
        "meet, lead, session | HANDSHAKE_FAILED",
        "meet, follow | HANDSHAKE_FAILED"
      })
  void anotherPidNamespaceIsGivenNoDescriptorWithoutAProof(String steps, Reason reason)
      throws Exception {
    List<String> ownPids = List.of("unshare", "--pid", "--fork", "--mount-proc", "--kill-child");
    Prerequisite.run("a pid namespace", "unshare", "--pid", "--fork", "--mount-proc", "true");
    try (Child standIn = StandIn.jvm().prefix(ownPids).start(StandIn.class)) {
      int port = begin(standIn, steps);

      assertThat(standIn.ask("hear")).isEqualTo("0 descriptors");
      assertStaysOnKernel(port, reason);
    }
  }

  /** As by a process that has opened a session under another's id, and so is sent its offers. */
  @Test
  void anAcceptWithoutTheGreetingsSecretMakesNoLink() throws Exception {
    try (Child standIn = StandIn.jvm().start(StandIn.class)) {
      int port = begin(standIn, "meet, follow, bell, offered, misaccept, say deadbeef, hear");

      assertStaysOnKernel(port, Reason.HANDSHAKE_FAILED);
    }
  }

  private static void assertStaysOnKernel(int port, Reason reason) throws Exception {
    Await.until("the reason is " + reason, () -> survivor.row(port).reason().equals(reason.key()));
    assertThat(survivor.links()).isOne();
    survivor.must("read", NAME, StandIn.KERNEL_BYTES - 1);
  }

  /** The survivor asks for an upgrade at its first read, so the stand-in can get there first. */
  private static int begin(Child standIn, String steps) throws Exception {
    int port = StandIn.dial(standIn, survivor);
    if (steps.startsWith("bind")) {
      standIn.ask("bind");
    }
    survivor.must("read", NAME, 1);
    if (!steps.equals("bind")) {
      StandIn.walk(standIn, steps.replace("bind, ", ""));
    }
    return port;
  }
}
