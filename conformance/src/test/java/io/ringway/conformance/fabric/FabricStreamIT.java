package io.ringway.conformance.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Flow control, and every way for a stream between two hosts to end. */
@Tag("slow")
class FabricStreamIT {
  private static final int MIB = 1 << 20;

  @AutoClose private final Conversation talk = new Conversation();

  FabricStreamIT() throws IOException {}

  @Test
  void anUnreadConnectionTakesMegabytesHoldsUpNoOtherAndIsFlushedAtClose() throws Exception {
    talk.startOnTheFabric();
    long taken = Long.parseLong(talk.client.ask("fill 0"));
    assertThat(taken).isBetween(2L * MIB, 8L * MIB);
    talk.transfer(talk.client, talk.server, 1, 20 * MIB);
    talk.client.ask("close 0");
    assertThat(talk.server.ask("read 0")).isEqualTo(taken + " end");
  }

  @Test
  void aSpentBudgetSlowsTheWriterAndLosesNothing() throws Exception {
    talk.serverJvm.set("memory.limit", "2m");
    talk.clientJvm.set("memory.limit", "2m");
    talk.startOnTheFabric();
    long taken = Long.parseLong(talk.client.ask("fill 0"));
    assertThat(taken).isLessThan(2 * MIB);
    talk.transfer(talk.client, talk.server, 1, 5 * MIB);
    talk.client.ask("close 0");
    assertThat(talk.server.ask("read 0")).isEqualTo(taken + " end");
    assertThat(total(talk.client, Counter.POOL_FAILED_REQUESTS)).isPositive();
    assertThat(total(talk.client, Counter.RING_CREDIT_STALLS)).isPositive();
    assertThat(total(talk.server, Counter.POOL_HIGH_MARK)).isLessThanOrEqualTo(2 * MIB);
  }

  @Test
  void aNormalExitFlushesEvenWhatAShutdownHookWrites() throws Exception {
    talk.startOnTheFabric();
    talk.client.ask("write 0 " + 3 * MIB);
    talk.client.ask("write-at-exit 1 " + 2 * MIB);
    assertThat(talk.client.finish()).as("what UCX printed").isEmpty();
    assertThat(talk.client.standardError()).isEmpty();
    assertThat(talk.server.ask("read 0")).isEqualTo(3 * MIB + " end");
    assertThat(talk.server.ask("read 1")).isEqualTo(2 * MIB + " end");
    assertThat(total(talk.server, Counter.RING_LOST_PEERS)).isZero();
  }

  @Test
  void threadsThatStillRunAtExitSeeNoReset() throws Exception {
    talk.clientJvm.set("fabric.timeout", "4s");
    talk.startOnTheFabric();
    talk.client.ask("read-in-background 0");
    // The exit waits for a stopped peer, which gives the reader time to complain.
    talk.server.signal("STOP");
    assertThat(talk.client.finish()).as("what the reader printed").isEmpty();
    talk.server.signal("CONT");
  }

  @Test
  void aKilledPeerResetsItsStreams() throws Exception {
    talk.startOnTheFabric();
    talk.server.send("read 1");
    talk.client.ask("fill 0");
    talk.client.kill();
    assertThat(talk.server.nextLine()).isEqualTo("0 Connection reset");
    assertThat(talk.server.ask("read 0")).endsWith(" Connection reset");
    assertThat(total(talk.server, Counter.RING_LOST_PEERS)).isEqualTo(Host.CONNECTIONS);
    talk.server.finish();
    assertThat(talk.server.standardError()).contains("Lost peers");
  }

  @Test
  void aKilledSocketResetsBothEnds() throws Exception {
    talk.startOnTheFabric();
    talk.server.send("read 0");
    talk.hosts.far().run("ss", "--tcp", "--kill", "dport = " + Host.PORT);
    assertThat(talk.server.nextLine()).isEqualTo("0 Connection reset");
    assertThat(talk.client.ask("read 1")).isEqualTo("0 Connection reset");
  }

  @Test
  void aFirewallsResetOfTheIdleKernelConnectionLeavesTheLinkAlone() throws Exception {
    talk.startOnTheFabric();
    // With the client stopped, the server gets the reset and nothing else.
    talk.client.signal("STOP");
    talk.hosts.far().run("ss", "--tcp", "--kill", "dport = " + Host.PORT);
    Object beat = ProcessStats.of(talk.server).read().process().heartbeatMillis();
    for (int ticks = 0; ticks < 2; ticks++) {
      Object last = beat;
      Await.until(
          "the server ticks",
          () -> !last.equals(ProcessStats.of(talk.server).read().process().heartbeatMillis()));
      beat = ProcessStats.of(talk.server).read().process().heartbeatMillis();
    }
    assertThat(talk.server.ask("write 0 1000")).isEqualTo("1000");
    talk.client.signal("CONT");
  }

  @Test
  void aCutLinkResetsBothEndsEvenIfTheKernelsEndOfStreamGetsThrough() throws Exception {
    talk.serverJvm.set("fabric.timeout", "4s");
    talk.clientJvm.set("fabric.timeout", "4s");
    talk.startOnTheFabric();
    talk.dropTheFabricAlone();
    talk.client.ask("write 0 1000");
    talk.client.ask("close 0");
    assertThat(talk.server.ask("read 0")).isEqualTo("0 Connection reset");
    assertThat(talk.client.ask("read 1")).isEqualTo("0 Connection reset");
  }

  @Test
  void aSelectorSleepsWhileACutLinkHoldsUpTheSwitch() throws Exception {
    talk.serverJvm.set("fabric.timeout", "4s").set("upgrade.after", "1");
    talk.clientJvm.set("upgrade.after", "1");
    talk.start();
    // A writer that is blocked in the kernel cannot announce its switch.
    talk.client.ask("fill 0");
    talk.client.ask("write-in-background 0");
    talk.server.ask("read 0 1");
    Await.until(
        "the other direction has switched",
        () -> ProcessStats.of(talk.server).connections().get(0).path().equals("ucx"));
    talk.dropTheFabricAlone();
    talk.client.kill();
    assertThat(talk.server.ask("select 0")).matches("\\d{1,2} Connection reset");
  }

  @Test
  void anIdleFabricSleepsAndLeavesTheJvmItsSignals() throws Exception {
    talk.startOnTheFabric();
    talk.server.send("read 0 1");
    Await.until(
        "the fabric's thread wakes for little but heartbeats",
        () -> {
          long[] before = driverActivity(talk.server);
          Thread.sleep(1000);
          long[] after = driverActivity(talk.server);
          return after[0] - before[0] < 10 && after[1] - before[1] < 20_000_000;
        });
    // UCX would take this signal as a request for debug logging, and live on.
    talk.server.signal("HUP");
    assertThat(talk.server.awaitExit()).isEqualTo(128 + 1);
  }

  @Test
  void theTraceShowsTheHandshakeTheSwitchAndThePackets() throws Exception {
    talk.clientJvm.set("log.level", "data");
    talk.startOnTheFabric();
    talk.client.finish();
    assertThat(talk.client.standardError())
        .contains("fabric greeting", "fabric open", "fabric announce", "tx tcp ucx", "rx tcp ucx");
  }

  /** Times that it was run, and nanoseconds of CPU. */
  private static long[] driverActivity(Child child) throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + child.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        if (Files.readString(thread.resolve("comm")).startsWith("ringway-fabric")) {
          List<String> fields =
              List.of(Files.readString(thread.resolve("schedstat")).strip().split(" ", -1));
          return new long[] {Long.parseLong(fields.get(2)), Long.parseLong(fields.get(0))};
        }
      }
    }
    throw new AssertionError("no thread drives the fabric");
  }

  private static long total(Child child, Counter counter) throws Exception {
    return ProcessStats.of(child).read().total(counter);
  }
}
