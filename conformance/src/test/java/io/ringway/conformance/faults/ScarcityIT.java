package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.internal.stats.Reason;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A machine that is short of something costs the upgrade or the stats, never the connection. */
@Tag("slow")
class ScarcityIT {
  private static final int ENOUGH_DESCRIPTORS = 40;

  /** One more descriptor each time, so that each call that needs one is the one to fail. */
  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void tooFewDescriptorsMeanFallbackWithAReason(Jdk jdk) throws Exception {
    Jvm limited = Actor.brief(jdk).ringway().prefix(List.of("prlimit", "--nofile=256"));
    try (Actor starved = new Actor(limited.set("upgrade.after", 1))) {
      // The first peer finds the native bindings not yet loaded, and the second finds no session.
      for (int peers = 0; peers < 2; peers++) {
        try (Actor peer = new Actor(Actor.brief(jdk).ringway().set("upgrade.after", 1))) {
          assertThat(descriptorsNeeded(starved, peer)).isPositive();
          assertThat(descriptorsNeeded(starved, peer)).isPositive();
        }
      }
    }
  }

  private static int descriptorsNeeded(Actor starved, Actor peer) throws Exception {
    List<String> outcomes = List.of(Reason.NO_DESCRIPTORS.key(), Reason.NONE.key());
    // A peer that knew the port would meet in the arena, and so need no descriptor.
    starved.must("spare", ENOUGH_DESCRIPTORS);
    starved.listenOn(0);
    for (int spare = 0; spare < ENOUGH_DESCRIPTORS; spare++) {
      starved.must("spare", ENOUGH_DESCRIPTORS);
      Wire wire = Wire.open("spare-" + spare, starved, peer);
      starved.must("spare", spare);
      wire.talkUntil(
          "the upgrade is decided with " + spare + " descriptors",
          () -> outcomes.contains(starved.row(wire.clientPort()).reason()));
      wire.talk();
      boolean upgraded = starved.row(wire.clientPort()).reason().equals(Reason.NONE.key());
      wire.close();
      if (upgraded) {
        return spare;
      }
    }
    throw new AssertionError("descriptors came back, but upgrades did not");
  }

  @Test
  void aWriterWithNoDescriptorForItsPeersBellStillWakesIt() throws Exception {
    try (Actor starved = new Actor(Actor.eager().prefix(List.of("prlimit", "--nofile=256")));
        Actor peer = new Actor()) {
      Wire.onRings("relayed", starved, peer);
      long before = peer.number("received", "relayed");
      starved.must("spare", 0);
      peer.must("block", "select", "relayed");
      starved.must("write", "relayed", 1000);

      Await.until("it reads", () -> peer.number("received", "relayed") == before + 1000);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mount -t tmpfs -o ro tmpfs /dev/shm",
        "mount -t tmpfs -o size=4k tmpfs /dev/shm && head -c 4096 /dev/zero > /dev/shm/full"
      })
  void anUnusableDevShmLosesOnlyTheStats(String mount) throws Exception {
    Prerequisite.run("the right to make a mount namespace", "unshare", "--mount", "true");
    Jvm confined =
        Actor.eager()
            .prefix(List.of("unshare", "--mount", "sh", "-c", mount + " && exec \"$@\"", "sh"))
            .set("stats.dir", "/dev/shm/stats");
    try (Actor server = new Actor();
        Actor client = new Actor(confined)) {
      Wire.onRings("confined", server, client).assertUnharmed();

      client.child.finish();
      assertThat(client.child.standardError()).contains("/dev/shm/stats");
    }
  }
}
