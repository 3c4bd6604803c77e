package io.ringway.conformance.operations;

import static io.ringway.conformance.operations.Pair.errorsAtExit;
import static io.ringway.conformance.operations.Pair.ringway;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class ExitReportIT {
  private static final String HEADING = "Ringway exit report";
  private static final String LOG = "report.log";

  enum Ending {
    NORMAL,
    SYSTEM_EXIT,
    SIGTERM
  }

  enum Destination {
    STDERR,
    LOG_FILE,
    SYSTEM_LOGGER
  }

  @Test
  @Tag("smoke")
  void backPressureAndAPeersDeathAreHealthy() throws Exception {
    try (Pair pair = new Pair(ringway(), ringway(), 1)) {
      pair.sendUntilAccelerated();
      pair.sink.ask("pause");
      pair.source.ask("fill");
      assertThat(ProcessStats.of(pair.source).read().total(Counter.TX_WOULD_BLOCK)).isPositive();
      pair.awaitDelivery();

      pair.source.send("send-until-broken");
      pair.sink.kill();
      pair.source.nextLine();
      assertThat(errorsAtExit(pair.source)).isEmpty();
    }
  }

  @Test
  void aWritersDeathIsHealthy() throws Exception {
    try (Pair pair = new Pair(ringway(), ringway(), 1)) {
      pair.sendUntilAccelerated();
      pair.awaitDelivery();
      pair.source.kill();
      ProcessStats stats = ProcessStats.of(pair.sink);
      Await.until("the sink has closed its end", () -> stats.connections().isEmpty());
      assertThat(errorsAtExit(pair.sink)).isEmpty();
    }
  }

  @Test
  void aPlainPeerIsHealthy() throws Exception {
    try (Pair pair = new Pair(ringway(), Jvm.on(Jdk.first()), 1)) {
      pair.sendUntilReason("plain_peer");
      pair.awaitDelivery();
      assertThat(errorsAtExit(pair.source)).isEmpty();
    }
  }

  @Test
  void memoryLimitLosesNothingAndIsNamed() throws Exception {
    try (Pair pair = new Pair(ringway().set("memory.limit", "1m"), ringway(), 64)) {
      ProcessStats stats = exhaustMemory(pair);
      String report = errorsAtExit(pair.source);
      long refused = stats.read().total(Counter.POOL_FAILED_REQUESTS);
      assertThat(report)
          .startsWith(HEADING)
          .contains("Buffer exhaustion: " + refused + "\n", "raise ringway.memory.limit")
          .doesNotContain("Totals");
      assertThat(stats.read().total(Counter.POOL_HIGH_MARK)).isBetween(1L, 1L << 20);
    }
  }

  @Test
  void offSuppressesTheReportOfAnAnomaly() throws Exception {
    Jvm source = ringway().set("memory.limit", "1m").set("report", "off");
    try (Pair pair = new Pair(source, ringway(), 64)) {
      exhaustMemory(pair);
      assertThat(errorsAtExit(pair.source)).isEmpty();
    }
  }

  @Test
  void onAddsTotalsPoolsReasonsAndSettings() throws Exception {
    try (Pair pair = new Pair(ringway().set("report", "on"), ringway(), 1)) {
      pair.sendUntilAccelerated();
      pair.source.ask("churn 3 10");
      String sent = pair.source.ask("close");
      assertThat(errorsAtExit(pair.source))
          .startsWith(HEADING)
          .contains("No anomalies.", "tx_bytes: " + sent + "\n", "ring memory: size")
          .contains("short_connection: 6 sockets", "ringway.report=on");
    }
  }

  static List<Arguments> endingsAndDestinations() {
    List<Arguments> cases = new ArrayList<>();
    for (Ending ending : Ending.values()) {
      for (Destination destination : Destination.values()) {
        cases.add(Arguments.of(ending, destination));
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("endingsAndDestinations")
  void reportReachesItsDestinationAloneAndOnce(Ending ending, Destination destination)
      throws Exception {
    Jvm jvm = Jvm.on(Jdk.last()).ringway().set("report", "on");
    switch (destination) {
      case STDERR -> {}
      case LOG_FILE -> jvm.set("log.file", LOG);
      case SYSTEM_LOGGER -> jvm.set("log.system", "on");
    }
    try (Child child = jvm.start(Source.class)) {
      child.ask("churn 1 10");
      if (destination == Destination.SYSTEM_LOGGER) {
        child.ask("configure-logging " + LOG);
      }
      end(child, ending);

      if (destination == Destination.STDERR) {
        assertThat(child.standardError()).containsOnlyOnce(HEADING).contains("tx_bytes: 10");
      } else {
        assertThat(log(child)).containsOnlyOnce(HEADING).contains("tx_bytes: 10");
        assertThat(child.standardError()).isEmpty();
      }
      assertThat(child.statsFolder()).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @MethodSource("io.ringway.conformance.harness.Jdk#all")
  void acceleratedProgramStillChoosesItsLogManagerAndHandlers(Jdk jdk) throws Exception {
    Jvm source = Jvm.on(jdk).ringway().set("report", "on").set("log.system", "on");
    try (Pair pair = new Pair(source, ringway(), 1)) {
      pair.sendUntilAccelerated();
      pair.source.ask("configure-logging configured.log");
      pair.source.ask("add-handler " + LOG);
      assertThat(errorsAtExit(pair.source)).isEmpty();
      assertThat(log(pair.source))
          .containsOnlyOnce(HEADING)
          .contains("<logger>io.ringway</logger>")
          .endsWith("</log>\n");
    }
  }

  private static ProcessStats exhaustMemory(Pair pair) throws Exception {
    ProcessStats stats = ProcessStats.of(pair.source);
    pair.sendUntilAccelerated();
    // Short messages take a page for each link, which the limit has room for. Long ones take rings.
    Await.until(
        "the rings have used up the limit",
        () -> {
          pair.source.ask("send 20000");
          return stats.read().total(Counter.RING_KERNEL_RETURNS) > 0;
        });
    pair.connect(4);
    Await.until(
        "the limit keeps a connection on the kernel",
        () -> {
          pair.source.ask("send 20000");
          return stats.connections().stream().anyMatch(row -> row.reason().equals("memory_limit"));
        });
    pair.source.ask("send 500000");
    pair.source.ask("close");
    pair.awaitDelivery();
    return stats;
  }

  private static void end(Child child, Ending ending) throws Exception {
    switch (ending) {
      case NORMAL -> assertThat(child.finish()).isEmpty();
      case SYSTEM_EXIT -> {
        child.send("exit");
        assertThat(child.awaitExit()).isEqualTo(Source.EXIT_STATUS);
      }
      case SIGTERM -> {
        child.signal("TERM");
        assertThat(child.awaitExit()).isEqualTo(128 + 15);
      }
    }
    assertThatThrownBy(child::nextLine, "standard output").hasMessageContaining("ended with");
  }

  private static String log(Child child) throws Exception {
    return Files.readString(child.folder().resolve(LOG));
  }
}
