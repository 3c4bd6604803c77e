package io.ringway.conformance.operations;

import static io.ringway.conformance.operations.Pair.ringway;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ReaderIT {
  @Test
  void watchReadsAKnownRateAndTotalsEqualTheBytesSent() throws Exception {
    int rate = 2_000_000;
    try (Pair pair = new Pair(ringway(), ringway(), 1)) {
      pair.sendUntilAccelerated();
      pair.source.send("pace " + rate);
      String watched = read(pair.sink, "watch --interval 5 --count 1 --format json");
      pair.source.ask("send 0");
      pair.source.nextLine();

      assertThat(watched).hasLineCount(1);
      assertThat(number(watched, "rates", "rx_bytes")).isCloseTo(rate, withinPercentage(5));
      assertThat(number(watched, "rates", "rx_accelerated_bytes"))
          .isCloseTo(rate, withinPercentage(5));

      double sent = (double) pair.awaitDelivery();
      assertThat(total(pair.sink, "rx_bytes")).isEqualTo(sent);
      pair.source.ask("close");
      assertThat(total(pair.source, "tx_bytes")).isEqualTo(sent);
    }
  }

  @Test
  void totalsAreExactAfterFiftyThousandShortConnections() throws Exception {
    try (Child source = ringway().start(Source.class)) {
      source.ask("churn 50000 100");

      String json = read(source, "explain --format json");
      assertThat(number(json, "totals", "tx_bytes")).isEqualTo(5_000_000);
      assertThat(number(json, "totals", "rx_bytes")).isEqualTo(5_000_000);
      assertThat(number(json, "totals", "sockets_open")).isZero();
      assertThat(json)
          .contains("\"short_connection\",\"sockets\":100000,\"kernel_bytes\":10000000");
      assertThat(Pair.errorsAtExit(source)).isEmpty();
    }
  }

  @Test
  @Tag("smoke")
  void explainNamesAPlainPeerAfterItsConnectionHasClosed() throws Exception {
    try (Pair pair = new Pair(ringway(), Jvm.on(Jdk.first()), 1)) {
      pair.sendUntilReason("plain_peer");
      pair.source.ask("close");
      assertThat(read(pair.source, "explain"))
          .contains("accelerated 0", "plain_peer: 1 socket", "Start the peer with Ringway")
          .doesNotContain("short_connection", "upgrading");
    }
  }

  @Test
  void idleConnectionDoesNotStayUpgrading() throws Exception {
    try (Pair pair =
        new Pair(ringway().set("upgrade", "eager"), ringway().set("upgrade", "eager"), 1)) {
      ProcessStats stats = ProcessStats.of(pair.source);
      Await.until(
          "the upgrade is over",
          () -> List.of("ring_ready", "none").contains(stats.connections().get(0).reason()));
      pair.source.ask("close");
      Await.until("the socket is released", () -> stats.connections().isEmpty());
      assertThat(read(pair.source, "explain")).doesNotContain("upgrading", "ring_ready");
    }
  }

  @Test
  void readerFindsTheFolderInTheSettingsFile() throws Exception {
    try (Child source = ringway().start(Source.class)) {
      source.ask("listen");
      Path file = source.folder().resolve("ringway.properties");
      Files.writeString(file, "ringway.stats.dir=" + source.statsFolder());
      assertThat(reader("-Dringway.config=" + file, List.of("list")))
          .contains(Long.toString(source.pid()), Source.class.getName(), "live");
    }
  }

  private static double total(Child child, String key) throws IOException {
    return number(read(child, "show --format json"), "totals", key);
  }

  private static String read(Child child, String arguments) throws IOException {
    return reader("-Dringway.stats.dir=" + child.statsFolder(), List.of(arguments.split(" ")));
  }

  private static String reader(String property, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(Jdk.last().java().toString(), "-XX:TieredStopAtLevel=1", property));
    command.addAll(List.of("-jar", Jars.statsReader().toString()));
    command.addAll(arguments);
    return Command.run(command);
  }

  private static double number(String json, String object, String key) {
    Matcher match =
        Pattern.compile("\"" + object + "\":\\{[^}]*?\"" + key + "\":([^,}]+)").matcher(json);
    assertThat(match.find()).as("%s.%s in %s", object, key, json).isTrue();
    return Double.parseDouble(match.group(1));
  }
}
