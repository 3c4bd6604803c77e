package io.ringway.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Peers that are killed, stopped, or just do not read. */
@Tag("slow")
class DeathIT {
  private static final int PROMISED_DEPTH = 2 << 20;

  private static Actor survivor;

  @BeforeAll
  static void startSurvivor() throws Exception {
    survivor = new Actor();
  }

  @AfterAll
  static void stopSurvivor() throws Exception {
    survivor.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"striding", "regular"})
  void aWriterGetsMegabytesInWhichArriveAfterItsDeath(String rq) throws Exception {
    try (Actor reader = new Actor(Actor.eager().set("rq", rq));
        Actor writer = new Actor()) {
      Map<String, Long> sent = new HashMap<>();
      for (int piece : new int[] {1, 64 << 10}) {
        Wire wire = Wire.onRings("pieces-of-" + piece, reader, writer);
        long before = writer.row(wire.clientPort()).get(Counter.TX_ACCELERATED_BYTES);
        sent.put(wire.name(), writer.number("fill", wire.name(), piece));

        assertThat(writer.row(wire.clientPort()).get(Counter.TX_ACCELERATED_BYTES) - before)
            .isGreaterThanOrEqualTo(PROMISED_DEPTH);
        assertThat(writer.number("fill", wire.name(), piece)).isEqualTo(sent.get(wire.name()));
      }
      writer.child.kill();

      for (String name : sent.keySet()) {
        assertThat(reader.ask("read", name, Actor.FOREVER)).isEqualTo(Puppet.END);
        assertThat(reader.number("received", name)).isEqualTo(sent.get(name));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKillUnderLoadEndsEveryStreamInOrder(boolean victimServes) throws Exception {
    try (Actor victim = new Actor(Actor.brief(Jdk.last()).ringway().set("upgrade", "eager"))) {
      List<Wire> wires = new ArrayList<>();
      for (String call : List.of("read", "select", "write")) {
        Wire wire =
            victimServes
                ? Wire.onRings(call, victim, survivor)
                : Wire.onRings(call, survivor, victim);
        wires.add(wire);
      }
      for (Wire wire : wires) {
        String call = wire.name();
        survivor.must("start", call, call, Actor.FOREVER);
        victim.must("start", call.equals("write") ? "read" : "write", call, Actor.FOREVER);
      }
      for (Wire wire : wires) {
        Actor reader = wire.name().equals("write") ? victim : survivor;
        Await.until("the load is on", () -> reader.number("received", wire.name()) > 8 << 20);
      }
      victim.child.kill();

      for (Wire wire : wires.subList(0, 2)) {
        assertThat(survivor.ask("join", wire.name())).isEqualTo(Puppet.END);
        Row last = victim.row(wire.clientPort());
        assertThat(survivor.number("received", wire.name()))
            .isGreaterThanOrEqualTo(last.get("tx_bytes"));
      }
      assertThat(survivor.ask("join", "write")).isIn("Broken pipe", Actor.RESET_ON_WRITE);
    }
  }

  @Test
  @Tag("smoke")
  void aPeerThatDiesWithInputUnreadResetsAfterItsLastBytes() throws Exception {
    try (Actor victim = new Actor()) {
      Wire.onRings("unread", survivor, victim);
      long before = survivor.number("received", "unread");
      survivor.must("write", "unread", 1);
      victim.must("write", "unread", 100_000);
      victim.child.kill();

      assertThat(survivor.ask("read", "unread", Actor.FOREVER)).isEqualTo(Actor.RESET);
      assertThat(survivor.number("received", "unread")).isEqualTo(before + 100_000);
    }
  }

  /** Each kill comes just after a tick, so news that waited for the next would take a second. */
  @Test
  void theNewsOfADeathIsPushedToBlockedCalls() throws Exception {
    List<Long> millis = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      millis.add(millisUntilAllCallsLearn());
    }
    System.out.println("Blocked calls learned of a death within these milliseconds: " + millis);
    assertThat(Collections.min(millis)).isLessThan(500);
  }

  private static long millisUntilAllCallsLearn() throws Exception {
    List<String> calls = List.of("read", "select", "write");
    try (Actor victim = new Actor()) {
      for (String call : calls) {
        Wire.onRings(call, survivor, victim);
      }
      // After a half-close, TCP itself has no way to tell of the death.
      victim.ask("shutdown", "write");
      survivor.number("fill", "write", Tape.LARGEST_PIECE);
      for (String call : calls) {
        survivor.must("block", call, call, Actor.FOREVER);
      }
      ProcessHandle process = ProcessHandle.of(victim.child.pid()).orElseThrow();
      Object beat = heartbeat();
      Await.until("the survivor ticks", () -> !heartbeat().equals(beat));
      long killedAt = System.nanoTime();
      process.destroyForcibly();

      long slowest = 0;
      for (String call : calls) {
        assertThat(survivor.ask("join", call))
            .isIn(call.equals("write") ? List.of("Broken pipe") : List.of(Puppet.END));
        slowest = Math.max(slowest, survivor.number("endedAt", call) - killedAt);
      }
      return TimeUnit.NANOSECONDS.toMillis(slowest);
    }
  }

  private static Object heartbeat() throws Exception {
    return survivor.stats().read().process().heartbeatMillis();
  }

  @Test
  void aStoppedPeerHoldsUpOnlyItsOwnConnections() throws Exception {
    try (Actor sleeper = new Actor();
        Actor other = new Actor()) {
      Wire held = Wire.onRings("held", sleeper, survivor);
      Wire healthy = Wire.onRings("healthy", survivor, other);
      sleeper.child.signal("STOP");
      long sent = survivor.number("fill", "held", Tape.LARGEST_PIECE) + 1000;
      survivor.must("block", "write", "held", 1000);
      int latePort = (int) survivor.number("connect", "late", sleeper.port(), 0);
      survivor.must("write", "late", 1000);

      healthy.assertUnharmed();
      Wire.onRings("new", survivor, other).assertUnharmed();

      sleeper.child.signal("CONT");
      sleeper.must("read", "held", sent - sleeper.number("received", "held"));
      survivor.must("join", "held");
      held.assertUnharmed();
      sleeper.ask("accept", "late");
      new Wire("late", sleeper, survivor, latePort).awaitRings();
    }
  }
}
