package io.ringway.conformance.operations;

import static io.ringway.conformance.operations.Pair.ringway;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the reader, the run log and the exit report say of sockets that Ringway does not carry. */
@Tag("slow")
class ExplainIT {
  @TempDir Path logs;

  @Test
  @Tag("smoke")
  void providerAloneIsToldToUseTheAgentAndLoadsNoNativeCodeForThat() throws Exception {
    try (Child child = ringway().start(MixedSockets.class)) {
      child.ask("channels");
      String port = child.ask("sockets");
      assertThat(explain(child))
          .containsSubsequence(
              "0 B of 19.5 KiB",
              "no_agent: 2 sockets on the kernel, with 19.3 KiB (99.0% of the traffic)",
              "tcp from 127.0.0.1 on port " + port,
              "tcp to 127.0.0.1:" + port,
              "Run with the agent",
              "short_connection: 2 sockets")
          .doesNotContain("may leave out", "WARNING");
      assertThat(hasNativeCode(child)).isFalse();
    }
  }

  @Test
  void settingIsNamedBeforeAndAfterRingwayHasStarted() throws Exception {
    try (Child child = agentWithoutSockets().start(MixedSockets.class)) {
      child.ask("sockets");
      assertThat(explain(child, "--pid", "" + child.pid()))
          .contains("accelerated 0.0%", "not_started: 2 sockets", "ringway.sockets=false");
      child.ask("channels");
      assertThat(explain(child, "--format", "json"))
          .contains("\"sockets_off\",\"sockets\":2,\"kernel_bytes\":19800");
    }
  }

  @Test
  void processThatHidesItsSegmentIsNotTakenForOneWithoutRingway() throws Exception {
    try (Child child = ringway().set("stats", "off").start(MixedSockets.class)) {
      child.ask("channels");
      assertThatThrownBy(() -> explain(child, "--pid", "" + child.pid()))
          .hasMessageContaining("no stats segment for pid");
    }
  }

  @Test
  void channelsThatAreOpeningOrClosingAreNeverCounted() throws Exception {
    try (Child child = ringway().set("stats.sockets", 1).start(MixedSockets.class)) {
      child.ask("limbo");
      child.ask("churn");
      for (int i = 0; i < 5; i++) {
        assertThat(explain(child))
            .contains("short_connection")
            .doesNotContain("no_agent", "may leave out");
      }
    }
  }

  @Test
  void processInAnotherNetworkNamespaceIsCounted() throws Exception {
    Prerequisite.run("a network namespace", "unshare", "--net", "ip", "link", "set", "lo", "up");
    List<String> alone =
        List.of("unshare", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    try (Child child = ringway().prefix(alone).start(MixedSockets.class)) {
      child.ask("channels");
      child.ask("sockets");
      assertThat(explain(child)).contains("no_agent: 2 sockets on the kernel, with 19.3 KiB");
    }
  }

  @Test
  void deadProcessIsSaidToLackThem() throws Exception {
    try (Child child = ringway().start(MixedSockets.class)) {
      child.ask("channels");
      child.kill();
      child.awaitExit();
      assertThat(explain(child, "--pid", "" + child.pid()))
          .contains("may leave out TCP sockets", "the process has ended");
    }
  }

  @Test
  void runLogAndExitReportCountThem() throws Exception {
    Jvm jvm = ringway().set("runlog.dir", logs).set("report", "on");
    try (Child child = jvm.start(MixedSockets.class)) {
      child.ask("channels");
      String port = child.ask("sockets");
      String peer = "9.7 KiB in 1 socket, tcp to 127.0.0.1:" + port;
      assertThat(Pair.errorsAtExit(child))
          .contains("0.0% of 19.5 KiB", "no_agent: 2 sockets, 19.3 KiB", peer);
      assertThat(reader(List.of("report", runLog())))
          .contains("0.0% of 19.5 KiB was accelerated", "no_agent: 2 sockets", peer);
      assertThat(reader(List.of("report", runLog(), "--format", "json")))
          .contains("\"no_agent\",\"sockets\":2,\"kernel_bytes\":19800");
    }
  }

  @Test
  void runLogLoadsNativeCodeOnlyToMeasureOne() throws Exception {
    try (Child child = ringway().set("runlog.dir", logs).start(MixedSockets.class)) {
      child.ask("channels");
      Await.until("the looks have begun", () -> hasThread(child, "ringway-unseen"));
      assertThat(hasNativeCode(child)).isFalse();
      child.ask("sockets");
      Await.until("a look has found the sockets", () -> hasNativeCode(child));
    }
  }

  @Test
  void overflowUidIsToldToTakeAnother() throws Exception {
    int overflow = Integer.parseInt(Command.run("cat", "/proc/sys/kernel/overflowuid"));
    try (Pair pair = new Pair(ringway().asUser(overflow), ringway().asUser(overflow), 1)) {
      pair.sendUntilReason("untrusted_uid");
      assertThat(explain(pair.source))
          .contains("65534 (nobody) never is", "another uid")
          .doesNotContain("as one user");
    }
  }

  private static Jvm agentWithoutSockets() {
    return Jvm.on(Jdk.first()).option("-javaagent:" + Jars.ringway()).set("sockets", false);
  }

  private static boolean hasNativeCode(Child child) throws IOException {
    return Files.readString(Path.of("/proc", "" + child.pid(), "maps")).contains("jffi");
  }

  private static boolean hasThread(Child child, String name) throws IOException {
    return Command.run("sh", "-c", "cat /proc/$0/task/*/comm 2>&1 || true", "" + child.pid())
        .contains(name);
  }

  private String runLog() throws IOException {
    try (Stream<Path> files = Files.list(logs)) {
      return files.findFirst().orElseThrow().toString();
    }
  }

  private static String explain(Child child, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("explain", "--dir", "" + child.statsFolder()));
    arguments.addAll(List.of(options));
    return reader(arguments);
  }

  private static String reader(List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(Jdk.last().java().toString(), "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-jar", Jars.statsReader().toString()));
    command.addAll(arguments);
    return Command.run(command);
  }
}
